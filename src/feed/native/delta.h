/* A delta frame: a patch frame for data in which many numbers moved a little, such as machine code
 * whose addresses shifted. zstd's exact matches break at each one. A delta copies long stretches of
 * the base and then corrects those numbers, and the corrections repeat, so they compress well. */
#pragma once

#include "feed/native/frame.h"

#define SLW_DELTA_MAGIC "SLWD"

/* Its columns, each stored as a zstd frame. */
enum
{
  SLW_DELTA_STEPS,       /* the count of literals, then the length and start of a copy */
  SLW_DELTA_LITERALS,    /* compressed against the base */
  SLW_DELTA_GAPS,        /* the distance to the next word to correct */
  SLW_DELTA_CORRECTIONS, /* what to add to it */
  SLW_DELTA_N_COLUMNS
};

/* As slw_frame_decode(), which calls it. */
gboolean slw_delta_decode (const guint8 *frame, gsize length, const guint8 *base, gsize base_size,
                           guint8 *decoded, gsize decoded_size);

/* @base is not empty. @level is zstd's, for the literals. */
GBytes *slw_delta_encode (SlwCompressor *compressor, const guint8 *data, gsize size,
                          const guint8 *base, gsize base_size, int level);
