#include "site/stream.h"

#define READ_SIZE ((gsize) 256 * 1024)

void
slw_stream_reset (SlwStream *stream)
{
  g_clear_pointer (&stream->hasher, slw_hasher_free);
  stream->stored = 0;
}

static void
hash (SlwStream *stream, const guint8 *bytes, gsize size)
{
  if (stream->hasher == NULL)
    stream->hasher = slw_hasher_new (stream->digest->kind);
  slw_hasher_update (stream->hasher, bytes, size);
  stream->stored += size;
}

gboolean
slw_stream_resume (SlwStream *stream, guint64 held, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *buffer = g_malloc (READ_SIZE);

  while (stream->stored < held)
    {
      gsize size = MIN (held - stream->stored, READ_SIZE);

      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !stream->sink->read_held (stream->data, stream->piece, stream->stored, buffer, size,
                                       error))
        return FALSE;
      hash (stream, buffer, size);
    }
  return TRUE;
}

gboolean
slw_stream_append (SlwStream *stream, const GByteArray *block, GError **error)
{
  guint64 offset = stream->stored;

  if (block->len == 0)
    return TRUE;
  hash (stream, block->data, block->len);
  return stream->sink->append (stream->data, stream->piece, offset, block->data, block->len, error);
}

static gboolean
put_whole (SlwStream *stream, const GByteArray *block, gboolean *intact, GError **error)
{
  const guint8 *bytes = block->len > 0 ? block->data : (const guint8 *) "";

  *intact = TRUE;
  if (slw_digest_is_checkable (stream->digest))
    {
      SlwDigest digest = slw_digest_compute (stream->digest->kind, bytes, block->len);

      *intact = slw_digest_equal (&digest, stream->digest);
    }
  return !*intact || stream->sink->put (stream->data, stream->piece, bytes, block->len, error);
}

gboolean
slw_stream_finish (SlwStream *stream, const GByteArray *last, gboolean *intact, GError **error)
{
  SlwDigest digest;
  guint64 quick;

  if (stream->stored == 0)
    return put_whole (stream, last, intact, error);
  if (!slw_stream_append (stream, last, error))
    return FALSE;

  digest = slw_hasher_finish (stream->hasher, &quick);
  *intact = !slw_digest_is_checkable (stream->digest) || slw_digest_equal (&digest, stream->digest);
  return !*intact
         || stream->sink->finish (stream->data, stream->piece, stream->stored, quick, error);
}
