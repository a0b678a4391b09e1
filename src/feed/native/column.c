#include "feed/native/column.h"

#include <string.h>

SlwColumn
slw_column_for_bytes (GBytes *bytes)
{
  return (SlwColumn){ .next = g_bytes_get_data (bytes, NULL), .left = g_bytes_get_size (bytes) };
}

static void
set_broken (SlwColumn *column)
{
  column->broken = TRUE;
  column->left = 0;
}

guint64
slw_column_read_number (SlwColumn *column)
{
  guint64 value = 0;

  for (guint shift = 0; shift < 64 && column->left > 0; shift += 7)
    {
      guint8 byte = *column->next++;

      column->left--;
      value |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return value;
    }

  set_broken (column);
  return 0;
}

guint32
slw_column_read_at_most (SlwColumn *column, guint32 max)
{
  guint64 value = slw_column_read_number (column);

  if (value <= max)
    return value;

  set_broken (column);
  return 0;
}

const guint8 *
slw_column_read_bytes (SlwColumn *column, gsize size)
{
  const guint8 *bytes = column->next;

  if (size > column->left || bytes == NULL)
    {
      set_broken (column);
      return NULL;
    }

  column->next += size;
  column->left -= size;
  return bytes;
}

const char *
slw_column_read_string (SlwColumn *column)
{
  const guint8 *end = column->left > 0 ? memchr (column->next, '\0', column->left) : NULL;

  if (end != NULL)
    return (const char *) slw_column_read_bytes (column, end - column->next + 1);

  set_broken (column);
  return "";
}

guint64
slw_column_read_near (SlwColumn *column, guint64 expected)
{
  guint64 zigzag = slw_column_read_number (column);

  return expected + ((zigzag >> 1) ^ -(zigzag & 1));
}

void
slw_column_read_columns (SlwColumn *parent, SlwColumn *columns, guint n)
{
  for (guint i = 0; i < n; i++)
    {
      guint32 size = slw_column_read_at_most (parent, G_MAXUINT32);
      const guint8 *bytes = slw_column_read_bytes (parent, size);

      columns[i] = (SlwColumn){ .next = bytes, .left = size };
      if (parent->broken)
        set_broken (&columns[i]);
    }
}

gboolean
slw_columns_are_spent (const SlwColumn *columns, guint n)
{
  for (guint i = 0; i < n; i++)
    if (columns[i].broken || columns[i].left > 0)
      return FALSE;
  return TRUE;
}

void
slw_column_write_number (GByteArray *column, guint64 value)
{
  guint8 bytes[10];
  guint size = 0;

  for (; value >= 0x80; value >>= 7)
    bytes[size++] = value | 0x80;
  bytes[size++] = value;
  g_byte_array_append (column, bytes, size);
}

void
slw_column_write_string (GByteArray *column, const char *text)
{
  g_byte_array_append (column, (const guint8 *) text, strlen (text) + 1);
}

void
slw_column_write_near (GByteArray *column, guint64 value, guint64 expected)
{
  guint64 distance = value - expected;

  slw_column_write_number (column, (distance << 1) ^ -(distance >> 63));
}

void
slw_column_write_column (GByteArray *parent, const void *data, gsize size)
{
  slw_column_write_number (parent, size);
  if (size > 0)
    g_byte_array_append (parent, data, size);
}

void
slw_columns_begin (GByteArray **columns, guint n)
{
  for (guint i = 0; i < n; i++)
    columns[i] = g_byte_array_new ();
}

void
slw_columns_finish (GByteArray **columns, guint n, GByteArray *parent)
{
  for (guint i = 0; i < n; i++)
    {
      slw_column_write_column (parent, columns[i]->data, columns[i]->len);
      g_clear_pointer (&columns[i], g_byte_array_unref);
    }
}
