#include "feed/native/frame.h"

#include <zstd.h>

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
slw_frame_decode (const guint8 *frame, gsize length, const guint8 *base, gsize base_size,
                  guint8 *decoded, gsize decoded_size)
{
  ZSTD_DCtx *context = get_context ();

  ZSTD_DCtx_reset (context, ZSTD_reset_session_and_parameters);
  ZSTD_DCtx_refPrefix (context, base, base_size);
  return ZSTD_decompressDCtx (context, decoded, decoded_size, frame, length) == decoded_size;
}
