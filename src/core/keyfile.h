/* GKeyFile as people type one, for the game file and the rules in it. Values are taken as written:
 * a backslash is no escape. Errors are SLW_ERROR_GAME_FILE. */
#pragma once

#include <glib.h>

#define SLW_MAX_KEYFILE_SIZE (256 * 1024)

/* Accepts a BOM, and ";" as well as "#" before a comment. */
GKeyFile *slw_keyfile_parse (const char *text, gsize size, GError **error);

/* A value without the spaces and quotes around it, or a comment after it; NULL if it is missing or
 * empty. */
char *slw_keyfile_dup_text (GKeyFile *file, const char *group, const char *key);

/* The same in the user's language, where the file has it. */
char *slw_keyfile_dup_translated (GKeyFile *file, const char *group, const char *key);

/* The items between ";", or "," if it has none; each trimmed, and none empty. Never NULL. */
GStrv slw_keyfile_dup_list (GKeyFile *file, const char *group, const char *key);

/* A missing value is FALSE. */
gboolean slw_keyfile_get_boolean (GKeyFile *file, const char *group, const char *key,
                                  gboolean *value, GError **error);

/* Whether @key is one of @known, or a translation of Name. */
gboolean slw_keyfile_knows_key (const char *const *known, const char *key);
