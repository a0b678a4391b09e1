#include "feed/native/delta.h"

#include "feed/native/header.h"

/* No column of a real delta is larger than this many times what it decodes to. */
#define MAX_EXPANSION 2

static gboolean
apply_steps (SlwColumn *columns, const guint8 *base, gsize base_size, guint8 *decoded, gsize size)
{
  SlwColumn *steps = &columns[SLW_DELTA_STEPS];
  guint64 start = 0;
  gsize done = 0;

  while (steps->left > 0)
    {
      guint32 n_literals = slw_column_read_at_most (steps, size - done);
      guint32 length = slw_column_read_at_most (steps, size - done - n_literals);
      const guint8 *literals = slw_column_read_bytes (&columns[SLW_DELTA_LITERALS], n_literals);

      start = slw_column_read_near (steps, start + n_literals);
      if (literals == NULL || start > base_size || length > base_size - start)
        return FALSE;

      memcpy (decoded + done, literals, n_literals);
      if (length > 0)
        memcpy (decoded + done + n_literals, base + start, length);
      done += n_literals + length;
      start += length;
    }
  return done == size;
}

static gboolean
apply_corrections (SlwColumn *columns, guint8 *decoded, gsize size)
{
  guint32 word;

  for (gsize at = 0; columns[SLW_DELTA_GAPS].left > 0; at += sizeof word)
    {
      at += slw_column_read_at_most (&columns[SLW_DELTA_GAPS], size - at);
      if (size - at < sizeof word)
        return FALSE;

      memcpy (&word, decoded + at, sizeof word);
      word = slw_column_read_near (&columns[SLW_DELTA_CORRECTIONS], GUINT32_FROM_LE (word));
      word = GUINT32_TO_LE (word);
      memcpy (decoded + at, &word, sizeof word);
    }
  return TRUE;
}

gboolean
slw_delta_decode (const guint8 *frame, gsize length, const guint8 *base, gsize base_size,
                  guint8 *decoded, gsize decoded_size)
{
  g_autoptr (GPtrArray) buffers = g_ptr_array_new_with_free_func (g_free);
  SlwColumn in = { .next = frame, .left = length };
  SlwColumn columns[SLW_DELTA_N_COLUMNS];

  if (!slw_header_read (&in, SLW_DELTA_MAGIC, NULL))
    return FALSE;

  slw_column_read_columns (&in, columns, SLW_DELTA_N_COLUMNS);
  for (guint i = 0; i < SLW_DELTA_N_COLUMNS; i++)
    {
      guint64 size = slw_frame_peek_size (columns[i].next, columns[i].left);
      guint8 *buffer;

      if (size > MAX_EXPANSION * decoded_size + 16)
        return FALSE;

      buffer = g_malloc (size + 1);
      g_ptr_array_add (buffers, buffer);
      if (!slw_frame_decode_zstd (columns[i].next, columns[i].left, base,
                                  i == SLW_DELTA_LITERALS ? base_size : 0, buffer, size))
        return FALSE;
      columns[i] = (SlwColumn){ .next = buffer, .left = size };
    }

  return apply_steps (columns, base, base_size, decoded, decoded_size)
         && apply_corrections (columns, decoded, decoded_size)
         && slw_columns_are_spent (columns, SLW_DELTA_N_COLUMNS);
}
