#include "feed/json.h"

#include "core/error.h"
#include "feed/json-scan.h"

#include <glib/gi18n-lib.h>

static const char *
get_text (GBytes *bytes, gsize *size)
{
  const char *text = g_bytes_get_data (bytes, size);

  if (*size >= 3 && memcmp (text, "\uFEFF", 3) == 0)
    {
      *size -= 3;
      return text + 3;
    }
  return text ? text : "";
}

static gboolean
check_size (gsize size, GError **error)
{
  if (size > SLW_JSON_MAX_SIZE)
    return slw_fail (error, SLW_ERROR_TOO_LARGE, _("The JSON document has more than %'u bytes."),
                     SLW_JSON_MAX_SIZE);
  return TRUE;
}

static void
note_line (JsonParser *parser, const GError *cause, guint *line)
{
  *line = MAX (json_parser_get_current_line (parser), 1);
}

/* Parses scanned text that starts on @line. The result is the parser's until its next use. */
static JsonObject *
load_object (JsonParser *parser, const char *text, gsize size, guint line, GError **error)
{
  guint bad_line = 1;
  gulong handler = g_signal_connect (parser, "error", G_CALLBACK (note_line), &bad_line);
  gboolean loaded = json_parser_load_from_data (parser, text, (gssize) size, NULL);
  JsonNode *root = loaded ? json_parser_get_root (parser) : NULL;

  g_signal_handler_disconnect (parser, handler);
  if (!root)
    slw_fail (error, SLW_ERROR_FEED_INVALID, _("Line %u is not valid JSON."), line + bad_line - 1);
  else if (!JSON_NODE_HOLDS_OBJECT (root))
    slw_fail (error, SLW_ERROR_FEED_INVALID, _("The entry on line %u is not a JSON object."), line);
  else
    return json_node_get_object (root);
  return NULL;
}

JsonObject *
slw_json_parse_object (GBytes *text, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  SlwJsonScan scan = { 0 };
  gsize size;
  const char *data = get_text (text, &size);

  if (!check_size (size, error) || !slw_json_scan (data, size, &scan, error))
    return NULL;

  JsonObject *object = load_object (parser, data, size, 1, error);
  return object ? json_object_ref (object) : NULL;
}

gboolean
slw_json_has_list (GBytes *text, const char *name)
{
  SlwJsonScan scan = { .list_name = name };
  gsize size;
  const char *data = get_text (text, &size);

  slw_json_scan (data, size, &scan, NULL);
  return scan.has_list;
}

/* The document without its rows. Their newlines stay, for the sake of line numbers. */
static JsonObject *
parse_outline (const char *text, gsize size, const SlwJsonScan *scan, GError **error)
{
  gsize n_newlines = scan->list_end_line - scan->list.line;

  if (!check_size (size - (scan->list.end - scan->list.start) + n_newlines, error))
    return NULL;

  g_autofree char *newlines = g_strnfill (n_newlines, '\n');
  GString *outline = g_string_new_len (text, scan->list.start);
  g_string_append (outline, newlines);
  g_string_append_len (outline, text + scan->list.end, (gssize) (size - scan->list.end));
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (outline);
  return slw_json_parse_object (bytes, error);
}

JsonObject *
slw_json_parse_rows (GBytes *text, const char *list_name, guint max_rows, SlwJsonRowFunc func,
                     gpointer data, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (SlwJsonSpan));
  SlwJsonScan scan = { .list_name = list_name, .max_rows = max_rows, .rows = rows };
  gsize size;
  const char *document = get_text (text, &size);

  if (!slw_json_scan (document, size, &scan, error))
    return NULL;

  g_autoptr (JsonObject) outline = parse_outline (document, size, &scan, error);
  for (guint i = 0; outline && func && i < rows->len; i++)
    {
      const SlwJsonSpan *span = &g_array_index (rows, SlwJsonSpan, i);
      gsize length = span->end - span->start;

      if (!check_size (length, error))
        return NULL;

      JsonObject *row = load_object (parser, document + span->start, length, span->line, error);
      if (!row || !func (row, span->line, data, error))
        return NULL;
    }
  return g_steal_pointer (&outline);
}

char *
slw_json_dup_number (GBytes *text, const char *list_name, const char *name)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (SlwJsonSpan));
  SlwJsonScan scan = {
    .list_name = list_name, .number_name = name, .max_rows = G_MAXUINT, .rows = rows
  };
  gsize size;
  const char *document = get_text (text, &size);

  if (!slw_json_scan (document, size, &scan, NULL) || scan.number.end == 0)
    return NULL;
  return g_strndup (document + scan.number.start, scan.number.end - scan.number.start);
}

char *
slw_json_quote (const char *text)
{
  g_autoptr (JsonNode) node = json_node_init_string (json_node_alloc (), text);

  return json_to_string (node, FALSE);
}

static JsonNode *
get_member (JsonObject *object, const char *name, GType type, GError **error)
{
  JsonNode *node = json_object_get_member (object, name);

  if (!node)
    slw_fail (error, SLW_ERROR_FEED_INVALID, _("“%s” is missing."), name);
  else if (json_node_get_value_type (node) != type)
    slw_fail (error, SLW_ERROR_FEED_INVALID, _("“%s” has the wrong type of value."), name);
  else
    return node;
  return NULL;
}

const char *
slw_json_get_string (JsonObject *object, const char *name, GError **error)
{
  JsonNode *node = get_member (object, name, G_TYPE_STRING, error);

  return node ? json_node_get_string (node) : NULL;
}

JsonArray *
slw_json_get_array (JsonObject *object, const char *name, GError **error)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_ARRAY, error);

  return node ? json_node_get_array (node) : NULL;
}

JsonObject *
slw_json_get_object (JsonObject *object, const char *name, GError **error)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_OBJECT, error);

  return node ? json_node_get_object (node) : NULL;
}

gboolean
slw_json_get_uint (JsonObject *object, const char *name, guint64 max, guint64 *value,
                   GError **error)
{
  JsonNode *node = get_member (object, name, G_TYPE_INT64, error);

  if (!node)
    return FALSE;

  gint64 number = json_node_get_int (node);
  if (number < 0 || (guint64) number > max)
    return slw_fail (error, SLW_ERROR_FEED_INVALID, _("“%s” is out of range."), name);
  *value = number;
  return TRUE;
}
