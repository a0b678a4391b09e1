/* Finds out why a program would not start, which exec tells only as "No such file or directory". */
#pragma once

#include <glib.h>

/* Refuses a program that is missing, may not be run or lacks its loader or interpreter. One that is
 * @wrapped by another, such as Wine, need not be a Linux program. Blocks. */
gboolean slw_program_check (const char *path, gboolean wrapped, GError **error);
