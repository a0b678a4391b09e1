/* Paths and addresses as people type them, made regular. */
#pragma once

#include <glib.h>

/* Rewrites a path inside a release in place, and returns it: backslashes become "/", and empty
 * names and "." go, at either end too. It does not make the path safe. */
char *slw_typed_path (char *path);

/* The value of a game file's @key with "~", $HOME and the XDG folder variables expanded. Another
 * variable is SLW_ERROR_GAME_FILE. */
char *slw_typed_expand (const char *key, const char *value, GError **error);

/* Whether @text is meant as a URL rather than a local path. */
gboolean slw_typed_is_url (const char *text);

/* An http, https or file URL, or a path that starts at @folder, as an escaped absolute URI.
 * A NULL @folder is the current one. Anything else is SLW_ERROR_GAME_FILE. */
char *slw_typed_address (const char *text, const char *folder, GError **error);

/* The last name in @uri's path, unescaped; NULL if there is none that a file could have. */
char *slw_typed_dup_file_name (const char *uri);
