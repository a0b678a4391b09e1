/* json-glib made safe for untrusted text. Errors are SLW_ERROR_FEED_INVALID or _TOO_LARGE. */
#pragma once

#include <json-glib/json-glib.h>

#define SLW_JSON_MAX_DEPTH 32
#define SLW_JSON_MAX_SIZE (16 * 1024 * 1024)
#define SLW_JSON_MAX_VALUES 200000
#define SLW_JSON_MAX_ROW_VALUES 100

/* Parses a document whose root is an object. Depth and the count of values are bounded first. */
JsonObject *slw_json_parse_object (GBytes *text, GError **error);

/* Whether the root object has a list called @name, in any case. It parses nothing. */
gboolean slw_json_has_list (GBytes *text, const char *name);

/* @row is borrowed, and starts on @line. */
typedef gboolean (*SlwJsonRowFunc) (JsonObject *row, guint line, gpointer data, GError **error);

/* Parses a document that is mostly one long list of small objects, a row at a time, so that memory
 * does not grow with the list. The size and value limits hold for the rest of the document, which
 * is returned with the list empty. Every limit is checked before the first call of @func, which may
 * be NULL. */
JsonObject *slw_json_parse_rows (GBytes *text, const char *list_name, guint max_rows,
                                 SlwJsonRowFunc func, gpointer data, GError **error);

/* The root's number @name, in any case, as it is spelled in a document that slw_json_parse_rows()
 * takes; or NULL. json-glib keeps only the value, in which 1.10 is 1.1. */
char *slw_json_dup_number (GBytes *text, const char *list_name, const char *name);

/* @text as a JSON string, quotes included. */
char *slw_json_quote (const char *text);

/* Members of exactly that type. One that is missing or of another type is an error that names it.
 * Results are borrowed from @object. */
const char *slw_json_get_string (JsonObject *object, const char *name, GError **error);
JsonArray *slw_json_get_array (JsonObject *object, const char *name, GError **error);
JsonObject *slw_json_get_object (JsonObject *object, const char *name, GError **error);
gboolean slw_json_get_uint (JsonObject *object, const char *name, guint64 max, guint64 *value,
                            GError **error);
