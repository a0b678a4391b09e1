#include "feed/native/frame.h"

#include "feed/native/delta.h"

#include <zstd.h>

#define LONG_BASE_SIZE ((gsize) 4 * 1024 * 1024)

static void
free_context (gpointer context)
{
  ZSTD_freeDCtx (context);
}

static ZSTD_DCtx *
get_context (void)
{
  static GPrivate key = G_PRIVATE_INIT (free_context);

  if (g_private_get (&key) == NULL)
    g_private_set (&key, ZSTD_createDCtx ());
  return g_private_get (&key);
}

gboolean
slw_frame_decode_zstd (const guint8 *frame, gsize length, const guint8 *base, gsize base_size,
                       guint8 *decoded, gsize decoded_size)
{
  ZSTD_DCtx *context = get_context ();

  ZSTD_DCtx_reset (context, ZSTD_reset_session_and_parameters);
  ZSTD_DCtx_refPrefix (context, base, base_size);
  return ZSTD_decompressDCtx (context, decoded, decoded_size, frame, length) == decoded_size;
}

gboolean
slw_frame_decode (const guint8 *frame, gsize length, const guint8 *base, gsize base_size,
                  guint8 *decoded, gsize decoded_size)
{
  gsize magic_size = strlen (SLW_DELTA_MAGIC);

  if (length > magic_size && memcmp (frame, SLW_DELTA_MAGIC, magic_size) == 0)
    return slw_delta_decode (frame, length, base, base_size, decoded, decoded_size);
  return slw_frame_decode_zstd (frame, length, base, base_size, decoded, decoded_size);
}

guint64
slw_frame_peek_size (const guint8 *frame, gsize length)
{
  return length > 0 ? ZSTD_getFrameContentSize (frame, length) : G_MAXUINT64;
}

GBytes *
slw_frame_unpack (const guint8 *frame, gsize length, const guint8 *base, gsize base_size,
                  gsize limit)
{
  guint64 size = slw_frame_peek_size (frame, length);
  g_autofree guint8 *content = size <= limit ? g_try_malloc (MAX (size, 1)) : NULL;

  if (content == NULL || !slw_frame_decode_zstd (frame, length, base, base_size, content, size))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&content), size);
}

SlwCompressor *
slw_compressor_new (void)
{
  return ZSTD_createCCtx ();
}

void
slw_compressor_free (SlwCompressor *compressor)
{
  ZSTD_freeCCtx (compressor);
}

GBytes *
slw_compressor_run (SlwCompressor *compressor, const guint8 *data, gsize size, const guint8 *base,
                    gsize base_size, int level, gboolean checksum)
{
  gsize capacity = ZSTD_compressBound (size);
  guint8 *frame = g_malloc (capacity);
  gsize length;

  ZSTD_CCtx_reset (compressor, ZSTD_reset_session_and_parameters);
  ZSTD_CCtx_setParameter (compressor, ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter (compressor, ZSTD_c_checksumFlag, checksum);
  if (base_size > 0)
    {
      ZSTD_bounds bounds = ZSTD_cParam_getBounds (ZSTD_c_windowLog);
      int window = (int) g_bit_storage (base_size + size);

      /* A level's own window and tables would forget the start of a large base. */
      ZSTD_CCtx_setParameter (compressor, ZSTD_c_windowLog,
                              CLAMP (window, bounds.lowerBound, bounds.upperBound));
      ZSTD_CCtx_setParameter (compressor, ZSTD_c_enableLongDistanceMatching,
                              base_size > LONG_BASE_SIZE);
      ZSTD_CCtx_refPrefix (compressor, base, base_size);
    }

  length = ZSTD_compress2 (compressor, frame, capacity, data, size);
  if (ZSTD_isError (length))
    g_error ("Could not compress: %s", ZSTD_getErrorName (length));

  return g_bytes_new_take (g_realloc (frame, length), length);
}
