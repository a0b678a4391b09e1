/* The rules for a path inside a release: relative, UTF-8, with "/" between names. */
#pragma once

#include <glib.h>

/* The engine's own folder inside an install. */
#define SLW_STATE_FOLDER ".slipway"

#define SLW_MAX_PATH_LENGTH 2048
#define SLW_MAX_NAME_LENGTH 255

/* Refuses, as SLW_ERROR_UNSAFE_PATH, a path that is empty, absolute or too long, or has an empty
 * name, ".", "..", a drive letter, a backslash, a control character or the state folder. */
gboolean slw_path_check (const char *path, GError **error);

/* Refuses a @target that could lead a link at @path out of the install. */
gboolean slw_path_check_link (const char *path, const char *target, GError **error);

/* The last name of @path, borrowed from it. */
const char *slw_path_name (const char *path);

/* Whether @path, which may be NULL, lies inside @folder. It compares only their text. */
gboolean slw_path_is_below (const char *path, const char *folder);

/* @path as a relative URI reference: each name escaped once, "+" and ":" included. */
char *slw_path_to_address (const char *path);

/* Whether a file that starts with @head is an ELF file or a "#!" script. */
#define SLW_PROGRAM_HEAD_SIZE 4
gboolean slw_head_is_program (const guint8 *head, gsize size);
