/* Makes text fit to be posted in public. */
#pragma once

#include <glib.h>

/* Printable @text without the home path, the user's names, the credentials, folders and queries of
 * web addresses, and values labelled as tokens or passwords. Any thread. */
char *slw_redact (const char *text);
