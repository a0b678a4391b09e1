#include "net/address.h"

#include <glib/gi18n-lib.h>
#include <libsoup/soup.h>

#include "core/error.h"

gboolean
slw_address_is_local (GUri *uri)
{
  return g_str_equal (g_uri_get_scheme (uri), "file");
}

gboolean
slw_address_is_https (GUri *uri)
{
  return g_str_equal (g_uri_get_scheme (uri), "https");
}

static gboolean
is_web (GUri *uri)
{
  const char *host = g_uri_get_host (uri);

  return (slw_address_is_https (uri) || g_str_equal (g_uri_get_scheme (uri), "http"))
         && host != NULL && *host != '\0';
}

static gboolean
is_same_server (GUri *a, GUri *b)
{
  return is_web (a) && is_web (b) && slw_address_is_https (a) == slw_address_is_https (b)
         && g_uri_get_port (a) == g_uri_get_port (b)
         && g_ascii_strcasecmp (g_uri_get_host (a), g_uri_get_host (b)) == 0;
}

static GUri *
rebuild (GUri *uri, GUri *credentials, const char *query)
{
  return g_uri_build_with_user (SOUP_HTTP_URI_FLAGS, g_uri_get_scheme (uri),
                                g_uri_get_user (credentials), g_uri_get_password (credentials),
                                NULL, g_uri_get_host (uri), g_uri_get_port (uri),
                                g_uri_get_path (uri), query, NULL);
}

/* Returns NULL for what is not an address, or is local where only the web will do. */
static GUri *
join (GUri *base, const char *reference, gboolean inherit_query)
{
  g_autoptr (GUri) uri = g_uri_parse_relative (base, reference, SOUP_HTTP_URI_FLAGS, NULL);
  const char *query;

  if (uri == NULL)
    return NULL;
  if (slw_address_is_local (uri))
    return base == NULL || slw_address_is_local (base) ? g_steal_pointer (&uri) : NULL;
  if (!is_web (uri))
    return NULL;
  if (base == NULL || !is_same_server (base, uri))
    return g_steal_pointer (&uri);

  query = g_uri_get_query (uri);
  if (query == NULL && inherit_query)
    query = g_uri_get_query (base);
  return rebuild (uri, g_uri_get_user (uri) != NULL ? uri : base, query);
}

GUri *
slw_address_parse (const char *text, GError **error)
{
  GUri *uri = join (NULL, text, FALSE);

  if (uri == NULL)
    slw_fail (error, SLW_ERROR_GAME_FILE, _("The feed’s address is not a valid URL."));
  return uri;
}

GUri *
slw_address_resolve (GUri *feed, const char *reference, GError **error)
{
  GUri *uri = join (feed, reference, TRUE);

  if (uri == NULL)
    {
      g_autofree char *shown = g_strndup (reference, strcspn (reference, "?"));

      slw_fail (error, SLW_ERROR_INSECURE, _("The feed names “%s”, which is not a web address."),
                shown);
    }
  return uri;
}

GUri *
slw_address_follow (GUri *from, const char *location, gboolean needs_protection, GError **error)
{
  g_autoptr (GUri) uri = join (from, location, FALSE);
  g_autofree char *shown = slw_address_describe (from);

  if (uri == NULL)
    slw_fail (error, SLW_ERROR_INSECURE, _("%s redirects to something that is not a web address."),
              shown);
  else if (needs_protection && slw_address_is_https (from) && !slw_address_is_https (uri))
    slw_fail (error, SLW_ERROR_INSECURE,
              _("%s redirects from HTTPS to HTTP, which is not safe for an unsigned feed."), shown);
  else
    return g_steal_pointer (&uri);
  return NULL;
}

static gboolean
is_loopback (const char *host)
{
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (host);

  if (address != NULL)
    return g_inet_address_get_is_loopback (address);
  return g_ascii_strcasecmp (host, "localhost") == 0;
}

gboolean
slw_address_check_protected (GUri *uri, GError **error)
{
  g_autofree char *shown = NULL;

  if (slw_address_is_local (uri) || slw_address_is_https (uri)
      || is_loopback (g_uri_get_host (uri)))
    return TRUE;

  shown = slw_address_describe (uri);
  return slw_fail (
      error, SLW_ERROR_INSECURE,
      _("%s is not signed and does not use HTTPS, so anyone on the network could change it. Use HTTPS, or set AllowInsecure=true in the game file."),
      shown);
}

char *
slw_address_dup_path (GUri *uri)
{
  char *path = g_uri_unescape_string (g_uri_get_path (uri), NULL);

  return path != NULL ? path : g_strdup ("");
}

GUri *
slw_address_past_caches (GUri *uri)
{
  g_autofree char *query = NULL;

  if (slw_address_is_local (uri) || g_uri_get_query (uri) != NULL)
    return g_uri_ref (uri);

  query = g_strdup_printf ("retry=%08x", g_random_int ());
  return rebuild (uri, uri, query);
}

char *
slw_address_describe (GUri *uri)
{
  g_autofree char *path = NULL;

  if (!slw_address_is_local (uri))
    return g_uri_to_string_partial (uri,
                                    G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY | G_URI_HIDE_FRAGMENT);
  path = slw_address_dup_path (uri);
  return g_filename_display_name (path);
}
