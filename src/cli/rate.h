/* A speed limit on the command line. */
#pragma once

#include <glib.h>

/* Reads bytes a second, such as "500k", "2.5M" or "1GB/s"; a k is 1000. NULL gives 0, no limit. */
gboolean slw_rate_parse (const char *text, guint64 *rate, GError **error);
