/* Makes outside text safe to show. */
#pragma once

#include <glib.h>

/* Valid UTF-8 with every control character but newline and tab, and every direction override,
 * replaced by a visible escape. */
char *slw_text_printable (const char *text);

/* @text with the credentials, query and fragment of every URL in it left out. */
char *slw_text_redact_urls (const char *text);
