/* Content-defined chunking. The boundaries are part of the native format: the same data and
 * parameters give the same chunks in every version of Slipway. */
#pragma once

#include <gio/gio.h>

#define SLW_MAX_CHUNK_SIZE (1024 * 1024)

typedef struct
{
  guint32 min_size;
  guint32 average_size; /* 0 where files are not chunked */
  guint32 max_size;
} SlwChunker;

SlwChunker slw_chunker_default (void);

/* Whether parameters from an index are safe to chunk with. */
gboolean slw_chunker_is_valid (const SlwChunker *chunker);

typedef gboolean (*SlwChunkFunc) (const guint8 *chunk, gsize size, guint64 offset, gpointer data,
                                  GError **error);

/* Reads @fd from its start and calls @func for each chunk, with bounded memory. An empty file has
 * no chunks. Any thread. */
gboolean slw_chunker_split (const SlwChunker *chunker, int fd, SlwChunkFunc func, gpointer data,
                            GCancellable *cancellable, GError **error);

/* The same for the chunks that start before @stop, if a chunk is taken to start at @start. */
gboolean slw_chunker_split_range (const SlwChunker *chunker, int fd, guint64 start, guint64 stop,
                                  SlwChunkFunc func, gpointer data, GCancellable *cancellable,
                                  GError **error);

/* The 256 random numbers of the rolling hash, one for each byte value. */
const guint64 *slw_chunker_get_gear (void);
