/* Frames, the unit in which a native site stores game data. No I/O. Any thread. */
#pragma once

#include <glib.h>

/* Decodes @frame to exactly @decoded_size bytes. @base is a patch frame's needs end to end, and
 * may be empty. It is safe on untrusted bytes, but proves nothing: check the pieces' digests. */
gboolean slw_frame_decode (const guint8 *frame, gsize length, const guint8 *base, gsize base_size,
                           guint8 *decoded, gsize decoded_size);

/* The same where only a zstd frame will do. */
gboolean slw_frame_decode_zstd (const guint8 *frame, gsize length, const guint8 *base,
                                gsize base_size, guint8 *decoded, gsize decoded_size);

/* Decodes a zstd frame that states its size, or returns NULL if it is damaged or above @limit. */
GBytes *slw_frame_unpack (const guint8 *frame, gsize length, const guint8 *base, gsize base_size,
                          gsize limit);

/* The decoded size that a zstd frame states, or a huge number. */
guint64 slw_frame_peek_size (const guint8 *frame, gsize length);

/* Makes zstd frames, and keeps its tables between them. One thread at a time. */
typedef struct ZSTD_CCtx_s SlwCompressor;

SlwCompressor *slw_compressor_new (void);
void slw_compressor_free (SlwCompressor *compressor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwCompressor, slw_compressor_free)

/* @base may be empty. Ask for a @checksum where no digest will cover the decoded bytes. */
GBytes *slw_compressor_run (SlwCompressor *compressor, const guint8 *data, gsize size,
                            const guint8 *base, gsize base_size, int level, gboolean checksum);
