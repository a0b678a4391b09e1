#include "feed/json-scan.h"

#include "core/error.h"
#include "feed/json.h"

#include <glib/gi18n-lib.h>

/* The root object is at depth 1, so its list is at 2. */
#define LIST_DEPTH 2

typedef struct
{
  SlwJsonScan *scan;
  const char *text;
  gsize size;
  gsize at;
  guint line;
  guint depth;
  guint n_values;
  guint n_row_values;
  gboolean after_list_name;
  gboolean after_number_name;
  gboolean in_list;
  SlwJsonSpan row; /* its line is 0 between rows */
} Scanner;

static gboolean
fail_syntax (const Scanner *scanner, GError **error)
{
  return slw_fail (error, SLW_ERROR_FEED_INVALID, _("Line %u is not valid JSON."), scanner->line);
}

/* The UTF-16 unit of the "\uXXXX" at @at, or 0. */
static guint
read_unit (const Scanner *scanner, gsize at)
{
  guint unit = 0;

  if (at + 6 > scanner->size || memcmp (scanner->text + at, "\\u", 2) != 0)
    return 0;
  for (gsize i = at + 2; i < at + 6; i++)
    {
      if (!g_ascii_isxdigit (scanner->text[i]))
        return 0;
      unit = unit * 16 + g_ascii_xdigit_value (scanner->text[i]);
    }
  return unit;
}

/* The length of the escape at @at, or 0. json-glib cuts a string short at "\u0000", and aborts on
 * a surrogate that lacks its other half. */
static gsize
measure_escape (const Scanner *scanner, gsize at)
{
  char letter = at + 1 < scanner->size ? scanner->text[at + 1] : '\0';
  guint unit = read_unit (scanner, at);

  if (unit == 0)
    return letter != '\0' && strchr ("\"\\/bfnrt", letter) ? 2 : 0;
  if ((unit & 0xfc00) == 0xd800)
    return (read_unit (scanner, at + 6) & 0xfc00) == 0xdc00 ? 12 : 0;
  return (unit & 0xfc00) == 0xdc00 ? 0 : 6;
}

static gboolean
is_root_name (const Scanner *scanner, gsize start, gsize end, const char *name)
{
  return name && scanner->depth == 1 && end - start == strlen (name)
         && g_ascii_strncasecmp (scanner->text + start, name, end - start) == 0;
}

static gboolean
skip_string (Scanner *scanner, GError **error)
{
  const char *text = scanner->text;
  gsize start = scanner->at + 1;
  gsize at = start;

  while (at < scanner->size && text[at] != '"' && text[at] != '\n' && text[at] != '\0')
    {
      gsize length = text[at] == '\\' ? measure_escape (scanner, at) : 1;

      if (length == 0)
        return slw_fail (error, SLW_ERROR_FEED_INVALID,
                         _("Line %u has a backslash that starts no valid JSON escape."),
                         scanner->line);
      at += length;
    }
  if (at == scanner->size || text[at] != '"')
    return fail_syntax (scanner, error);

  scanner->after_list_name = is_root_name (scanner, start, at, scanner->scan->list_name);
  scanner->after_number_name = is_root_name (scanner, start, at, scanner->scan->number_name);
  scanner->at = at;
  return TRUE;
}

static gboolean
count_value (Scanner *scanner, GError **error)
{
  if (scanner->in_list && ++scanner->n_row_values > SLW_JSON_MAX_ROW_VALUES)
    return slw_fail (error, SLW_ERROR_TOO_LARGE,
                     _("The entry on line %u has more than %'u values."), scanner->row.line,
                     SLW_JSON_MAX_ROW_VALUES);
  if (!scanner->in_list && ++scanner->n_values > SLW_JSON_MAX_VALUES)
    return slw_fail (error, SLW_ERROR_TOO_LARGE, _("The JSON document has more than %'u values."),
                     SLW_JSON_MAX_VALUES);
  return TRUE;
}

static gboolean
end_row (Scanner *scanner, GError **error)
{
  SlwJsonScan *scan = scanner->scan;

  if (scanner->row.line == 0)
    return fail_syntax (scanner, error);
  if (scan->rows->len == scan->max_rows)
    return slw_fail (error, SLW_ERROR_TOO_LARGE, _("The list “%s” has more than %'u entries."),
                     scan->list_name, scan->max_rows);

  scanner->row.end = scanner->at;
  g_array_append_val (scan->rows, scanner->row);
  scanner->row.line = 0;
  scanner->n_row_values = 0;
  return TRUE;
}

static gboolean
enter (Scanner *scanner, GError **error)
{
  SlwJsonScan *scan = scanner->scan;

  if (++scanner->depth > SLW_JSON_MAX_DEPTH)
    return slw_fail (error, SLW_ERROR_TOO_LARGE, _("Line %u is nested more than %u levels deep."),
                     scanner->line, SLW_JSON_MAX_DEPTH);
  if (scanner->depth == LIST_DEPTH && scanner->after_list_name && scanner->text[scanner->at] == '[')
    {
      if (scan->has_list)
        return slw_fail (error, SLW_ERROR_FEED_INVALID, _("Line %u starts a second list “%s”."),
                         scanner->line, scan->list_name);
      scan->has_list = scanner->in_list = TRUE;
      scan->list = (SlwJsonSpan){ .start = scanner->at + 1, .line = scanner->line };
    }
  return count_value (scanner, error);
}

static gboolean
leave (Scanner *scanner, GError **error)
{
  if (scanner->depth-- != LIST_DEPTH || !scanner->in_list)
    return TRUE;

  scanner->in_list = FALSE;
  scanner->scan->list.end = scanner->at;
  scanner->scan->list_end_line = scanner->line;
  return scanner->row.line == 0 || end_row (scanner, error);
}

static gboolean
take_literal (Scanner *scanner, char c, GError **error)
{
  SlwJsonSpan *number = &scanner->scan->number;

  if (scanner->after_number_name && scanner->depth == 1)
    {
      if (number->end != scanner->at)
        number->start = scanner->at;
      number->end = scanner->at + 1;
    }
  return g_ascii_isalnum (c) || c == '-' || c == '+' || c == '.' || fail_syntax (scanner, error);
}

static gboolean
take_token (Scanner *scanner, char c, GError **error)
{
  gboolean among_rows = scanner->in_list && scanner->depth == LIST_DEPTH;

  if (scanner->depth == 0 && (c != '{' || scanner->n_values > 0))
    return fail_syntax (scanner, error);
  if (among_rows && c != ',' && c != ']')
    {
      /* Of two values with no comma between them, json-glib would keep one without a word. */
      if (scanner->row.line != 0)
        return fail_syntax (scanner, error);
      scanner->row = (SlwJsonSpan){ .start = scanner->at, .line = scanner->line };
    }

  switch (c)
    {
    case '"':
      return skip_string (scanner, error);
    case '{':
    case '[':
      return enter (scanner, error);
    case '}':
    case ']':
      return leave (scanner, error);
    case ',':
      return among_rows ? end_row (scanner, error) : count_value (scanner, error);
    case ':':
      return TRUE;
    default:
      return take_literal (scanner, c, error);
    }
}

gboolean
slw_json_scan (const char *text, gsize size, SlwJsonScan *scan, GError **error)
{
  Scanner scanner = { .scan = scan, .text = text, .size = size, .line = 1 };

  g_return_val_if_fail (size <= G_MAXUINT32, FALSE);

  for (; scanner.at < size && (scan->rows || !scan->has_list); scanner.at++)
    {
      char c = text[scanner.at];

      if (c == '\n')
        scanner.line++;
      else if (c != ' ' && c != '\t' && c != '\r' && !take_token (&scanner, c, error))
        return FALSE;
    }
  if (scanner.at == size && (scanner.depth > 0 || scanner.n_values == 0))
    return slw_fail (error, SLW_ERROR_FEED_INVALID, _("The JSON document is cut short at line %u."),
                     scanner.line);
  return TRUE;
}
