/* The rules about addresses: which a feed or a redirect may lead to, and which unsigned content may
 * come from. No I/O. */
#pragma once

#include <gio/gio.h>

/* Reads an absolute http, https or file URI. */
GUri *slw_address_parse (const char *text, GError **error);

/* The address of @reference in the feed at @feed. On the feed's own server it gets the feed's
 * credentials and, unless it has a query, the feed's. A network feed cannot name a local file. */
GUri *slw_address_resolve (GUri *feed, const char *reference, GError **error);

/* Where a redirect from @from leads. Credentials stay with their server. With @needs_protection,
 * HTTPS cannot lead to HTTP. */
GUri *slw_address_follow (GUri *from, const char *location, gboolean needs_protection,
                          GError **error);

/* Refuses, as SLW_ERROR_INSECURE, all but HTTPS, loopback and local files. */
gboolean slw_address_check_protected (GUri *uri, GError **error);

gboolean slw_address_is_local (GUri *uri);
gboolean slw_address_is_https (GUri *uri);

/* The path of a local address. */
char *slw_address_dup_path (GUri *uri);

/* @uri with a query that no cache has seen. One that has a query already may be signed, and is left
 * as it is. */
GUri *slw_address_past_caches (GUri *uri);

/* For messages and logs: a path, or a URL without its credentials and query. */
char *slw_address_describe (GUri *uri);
