#include "core/chunker.h"

#include "core/error.h"
#include "core/folder.h"

#include <glib/gi18n-lib.h>

/* A byte has left the rolling hash after this many shifts. */
#define WINDOW 64
/* Keeps a hostile index from asking for millions of chunks a megabyte. */
#define SMALLEST_MIN_SIZE 256

SlwChunker
slw_chunker_default (void)
{
  return (SlwChunker){ .min_size = 16 * 1024, .average_size = 64 * 1024, .max_size = 256 * 1024 };
}

gboolean
slw_chunker_is_valid (const SlwChunker *chunker)
{
  return chunker->min_size >= SMALLEST_MIN_SIZE && chunker->min_size <= chunker->average_size
         && chunker->average_size <= chunker->max_size && chunker->max_size <= SLW_MAX_CHUNK_SIZE;
}

const guint64 *
slw_chunker_get_gear (void)
{
  static guint64 gear[256];
  static gsize filled;

  if (g_once_init_enter (&filled))
    {
      /* SplitMix64 from the seed 0. */
      for (guint i = 0; i < G_N_ELEMENTS (gear); i++)
        {
          guint64 value = (i + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

          value = (value ^ (value >> 30)) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
          value = (value ^ (value >> 27)) * G_GUINT64_CONSTANT (0x94d049bb133111eb);
          gear[i] = value ^ (value >> 31);
        }
      g_once_init_leave (&filled, 1);
    }
  return gear;
}

/* The first length in (@from, @to] whose last WINDOW bytes hash below @threshold, or 0. */
static gsize
find_boundary (const guint8 *bytes, gsize from, gsize to, guint64 threshold)
{
  const guint64 *gear = slw_chunker_get_gear ();
  guint64 hash = 0;
  gsize i = from - WINDOW;

  for (; i < from; i++)
    hash = (hash << 1) + gear[bytes[i]];

#pragma GCC unroll 8
  for (; i < to; i++)
    {
      hash = (hash << 1) + gear[bytes[i]];
      if (G_UNLIKELY (hash < threshold))
        return i + 1;
    }
  return 0;
}

/* Boundaries are rare before the average size and frequent after it, so that few chunks reach the
 * maximum, where the cut does not follow the content. */
static gsize
cut (const SlwChunker *chunker, const guint8 *bytes, gsize size)
{
  guint64 unit = G_MAXUINT64 / chunker->average_size;
  gsize limit = MIN (size, chunker->max_size);
  gsize middle = MIN (size, chunker->average_size);
  gsize length;

  if (size <= chunker->min_size)
    return size;

  length = find_boundary (bytes, chunker->min_size, middle, unit / 2);
  if (length == 0)
    length = find_boundary (bytes, middle, limit, unit * 4);
  return length != 0 ? length : limit;
}

gboolean
slw_chunker_split_range (const SlwChunker *chunker, int fd, guint64 start, guint64 stop,
                         SlwChunkFunc func, gpointer data, GCancellable *cancellable,
                         GError **error)
{
  gsize capacity = chunker->max_size + MIN (stop - start, (gsize) 2 * chunker->max_size);
  g_autofree guint8 *buffer = g_malloc (capacity);
  gboolean at_end = FALSE;
  gsize held = 0;

  while (start < stop && !at_end)
    {
      gssize n_read = slw_fd_read_at (fd, buffer + held, capacity - held, start + held);
      const guint8 *next = buffer;

      if (n_read < 0)
        return slw_fail_errno (error, _("Could not read a file"));
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      held += n_read;
      at_end = held < capacity;
      while (start < stop && held >= (at_end ? 1 : chunker->max_size))
        {
          gsize size = cut (chunker, next, held);

          if (!func (next, size, start, data, error))
            return FALSE;
          next += size;
          start += size;
          held -= size;
        }
      memmove (buffer, next, held);
    }
  return TRUE;
}

gboolean
slw_chunker_split (const SlwChunker *chunker, int fd, SlwChunkFunc func, gpointer data,
                   GCancellable *cancellable, GError **error)
{
  return slw_chunker_split_range (chunker, fd, 0, G_MAXUINT64, func, data, cancellable, error);
}
