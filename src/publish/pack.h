/* Encodes frames on every core and writes them end to end in packs, in order, with bounded memory.
 */
#pragma once

#include "feed/native/frame.h"
#include "publish/draft.h"
#include "publish/store.h"

/* Sets @encoded to the bytes of @frame, which decodes to @content, or leaves it NULL to write
 * nothing. It runs on worker threads. */
typedef gboolean (*SlwEncodeFunc) (SlwSource *frame, const guint8 *content,
                                   SlwCompressor *compressor, gpointer data, GBytes **encoded,
                                   GError **error);

/* Gives each of @frames (SlwSource) that is encoded its address, offset and length. It advances the
 * progress by their decoded sizes. */
gboolean slw_pack_frames (SlwDraft *draft, const SlwStore *store, GArray *frames,
                          SlwEncodeFunc encode, gpointer data, GError **error);
