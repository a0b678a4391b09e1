/* The chunks of an old release that a draft lacks: the material for patch bases. They are unpacked
 * from the site into a scratch file, and fingerprinted, so that new data finds the old data that it
 * resembles whatever became of the file's name. Once loaded, any thread may use them. */
#pragma once

#include "publish/draft.h"
#include "publish/store.h"

typedef struct SlwDisplaced SlwDisplaced;

/* Chunks that the site's folder lacks, or holds damaged, are passed over. */
SlwDisplaced *slw_displaced_load (const SlwDraft *draft, const SlwRelease *old,
                                  const SlwStore *store, GError **error);
void slw_displaced_free (SlwDisplaced *displaced);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwDisplaced, slw_displaced_free)

/* A piece like the old release's @piece that is among them, and that everyone in @audience has on
 * disk; or SLW_NONE. */
guint32 slw_displaced_find (const SlwDisplaced *displaced, guint32 piece, SlwAudience audience);

/* Old pieces (guint32), once for each fingerprint that they share with @data. */
GArray *slw_displaced_match (const SlwDisplaced *displaced, const guint8 *data, gsize size);

/* The needs of @frame, end to end. */
GBytes *slw_displaced_read_base (const SlwDisplaced *displaced, const SlwSource *frame,
                                 GError **error);
