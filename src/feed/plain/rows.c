#include "feed/plain/rows.h"

#include "core/error.h"
#include "feed/plain/spelling.h"

#include <glib/gi18n-lib.h>

#define POLLED_ROWS 1000
#define POLLED_BYTES SLW_MAX_ROW_LENGTH

static SlwRows
start_of (GBytes *text)
{
  gsize size;
  const char *data = g_bytes_get_data (text, &size);

  return (SlwRows){ .at = data, .end = size > 0 ? data + size : data, .next_line = 1 };
}

/* Moves to the next line that is not blank, and returns its length, or 0 at the end. */
static gsize
next_line (SlwRows *rows)
{
  const char *at = rows->at;

  for (; at < rows->end && g_ascii_isspace (*at); at++)
    if (*at == '\n' || (*at == '\r' && (at + 1 == rows->end || at[1] != '\n')))
      rows->next_line++;

  rows->start = at;
  rows->line = rows->next_line;
  while (at < rows->end && *at != '\n' && *at != '\r')
    at++;
  rows->at = at;
  return at - rows->start;
}

static char
find_separator (GBytes *text)
{
  SlwRows rows = start_of (text);
  guint n_rows = 0;
  guint n_bars = 0;

  for (gsize length; n_rows < POLLED_ROWS && (length = next_line (&rows)) > 0; n_rows++)
    n_bars += memchr (rows.start, '|', length) != NULL;
  return n_bars > 0 && n_bars * 2 >= n_rows ? '|' : ',';
}

SlwRows *
slw_rows_new (GBytes *text)
{
  SlwRows *rows = g_new (SlwRows, 1);

  *rows = start_of (text);
  rows->separator = find_separator (text);
  rows->row = g_string_new (NULL);
  rows->columns = g_ptr_array_new ();
  return rows;
}

void
slw_rows_free (SlwRows *rows)
{
  g_string_free (rows->row, TRUE);
  g_ptr_array_unref (rows->columns);
  g_free (rows);
}

gboolean
slw_rows_check_limits (GBytes *text, GError **error)
{
  SlwRows rows = start_of (text);
  char separator = find_separator (text);
  guint n_rows = 0;
  gsize n_columns = 0;

  for (gsize length; (length = next_line (&rows)) > 0;)
    {
      if (length > SLW_MAX_ROW_LENGTH)
        return slw_fail (error, SLW_ERROR_TOO_LARGE,
                         _("Line %u of the manifest is longer than %'u bytes."), rows.line,
                         SLW_MAX_ROW_LENGTH);
      if (++n_rows > SLW_MAX_FILES)
        return slw_fail (error, SLW_ERROR_TOO_LARGE, _("The manifest has more than %'u rows."),
                         SLW_MAX_FILES);

      n_columns++;
      for (gsize i = 0; i < length; i++)
        n_columns += rows.start[i] == separator;
      if (n_columns > SLW_MAX_COLUMNS)
        return slw_fail (error, SLW_ERROR_TOO_LARGE, _("The manifest has more than %'u fields."),
                         SLW_MAX_COLUMNS);
    }
  return TRUE;
}

/* Ends the column that starts at @at, and returns where the next one starts, or NULL. */
static char *
cut_column (SlwRows *rows, char *at)
{
  at += strspn (at, " \t");

  /* A spreadsheet quotes a column that holds the separator. */
  char *quote = at[0] == '"' ? strchr (at + 1, '"') : NULL;
  char *after = quote ? quote + 1 + strspn (quote + 1, " \t") : NULL;
  gboolean quoted = after && (*after == rows->separator || *after == '\0');
  char *end = quoted ? after : strchrnul (at, rows->separator);
  char *next = *end != '\0' ? end + 1 : NULL;

  *(quoted ? quote : end) = '\0';
  g_ptr_array_add (rows->columns, g_strchomp (quoted ? at + 1 : at));
  return next;
}

gboolean
slw_rows_next (SlwRows *rows)
{
  GPtrArray *columns = rows->columns;

  g_ptr_array_set_size (columns, 0);
  while (columns->len == 0)
    {
      gsize length = next_line (rows);

      if (length == 0)
        return FALSE;
      g_string_append_len (g_string_truncate (rows->row, 0), rows->start, (gssize) length);
      for (char *at = rows->row->str; at;)
        at = cut_column (rows, at);
      while (columns->len > 0 && slw_rows_column (rows, columns->len - 1)[0] == '\0')
        g_ptr_array_remove_index (columns, columns->len - 1);
    }
  return TRUE;
}

const char *
slw_rows_column (const SlwRows *rows, guint number)
{
  return number < rows->columns->len ? rows->columns->pdata[number] : "";
}

char *
slw_rows_join (const SlwRows *rows, guint count)
{
  const char *first = slw_rows_column (rows, 0);
  const char *last = slw_rows_column (rows, count - 1);

  return g_strndup (rows->start + (first - rows->row->str), last + strlen (last) - first);
}

gboolean
slw_rows_has_digest (const SlwRows *rows)
{
  SlwDigest digest;

  for (guint i = 1; i < rows->columns->len; i++)
    {
      const char *column = slw_rows_column (rows, i);

      /* An MD5 printed in decimal often has 40 digits. A SHA-1 all but never lacks a letter. */
      if (slw_spelling_read_digest (column, &digest)
          && !g_str_equal (column, slw_rows_column (rows, 0))
          && (digest.kind != SLW_DIGEST_SHA1 || !slw_spelling_is_number (column)))
        return TRUE;
    }
  return FALSE;
}

gboolean
slw_rows_poll (GBytes *text, gboolean (*vote) (const SlwRows *rows))
{
  g_autoptr (GBytes) head =
      g_bytes_new_from_bytes (text, 0, MIN (g_bytes_get_size (text), POLLED_BYTES));
  g_autoptr (SlwRows) rows = slw_rows_new (head);
  guint n_rows = 0;
  guint n_votes = 0;

  for (; n_rows < POLLED_ROWS && slw_rows_next (rows); n_rows++)
    n_votes += vote (rows) ? 1 : 0;
  return n_votes > 0 && n_votes * 2 >= n_rows;
}

gboolean
slw_rows_check_path (const char *path, char separator, GError **error)
{
  const char *found = strchr (path, separator);

  if (!found)
    found = strchr (path, '|');
  if (found)
    return slw_fail (
        error, SLW_ERROR_BUILD,
        _("This format’s in-game clients would take the “%c” in “%s” for the end of the name. Rename the file, or exclude it."),
        *found, path);
  return TRUE;
}

const char *
slw_rows_get_newline (GBytes *text)
{
  gsize size;
  const char *data = g_bytes_get_data (text, &size);

  return size > 0 && memchr (data, '\r', size) ? "\r\n" : "\n";
}
