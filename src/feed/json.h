/* json-glib made safe for untrusted text. Errors are SLW_ERROR_FEED_INVALID or _TOO_LARGE. */
#pragma once

#include <json-glib/json-glib.h>

/* Parses a document whose root is an object. Depth and the count of values are bounded first. */
JsonObject *slw_json_parse_object (GBytes *text, GError **error);

/* Members of exactly that type. One that is missing or of another type is an error that names it.
 * Results are borrowed from @object. */
const char *slw_json_get_string (JsonObject *object, const char *name, GError **error);
JsonArray *slw_json_get_array (JsonObject *object, const char *name, GError **error);
JsonObject *slw_json_get_object (JsonObject *object, const char *name, GError **error);
gboolean slw_json_get_uint (JsonObject *object, const char *name, guint64 max, guint64 *value,
                            GError **error);
