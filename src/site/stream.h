/* The way from a raw source's bytes to the sink: it hashes them in order, hands a small piece over
 * whole and a large one in parts. Its functions may block, and run on one thread at a time. */
#pragma once

#include "site/site.h"

typedef struct
{
  const SlwSink *sink;
  gpointer data;
  guint32 piece;
  const SlwDigest *digest;

  guint64 stored; /* what the sink holds, and the hasher has seen */
  SlwHasher *hasher;
} SlwStream;

/* Goes back to the first byte, and frees what it holds. */
void slw_stream_reset (SlwStream *stream);

/* Takes up the @held bytes that the sink has from an earlier fetch. */
gboolean slw_stream_resume (SlwStream *stream, guint64 held, GCancellable *cancellable,
                            GError **error);

gboolean slw_stream_append (SlwStream *stream, const GByteArray *block, GError **error);

/* Adds the @last block, and stores the piece if it is @intact. It fails only for the sink. */
gboolean slw_stream_finish (SlwStream *stream, const GByteArray *last, gboolean *intact,
                            GError **error);
