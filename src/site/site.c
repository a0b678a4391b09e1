#include "site/site-private.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "core/path.h"
#include "core/typed.h"
#include "feed/plain/plain.h"
#include "net/address.h"
#include "site/platform.h"
#include "site/retry.h"

static void
mirror_clear (gpointer data)
{
  SlwMirror *mirror = data;

  g_uri_unref (mirror->given);
  g_uri_unref (mirror->feed);
}

SlwSite *
slw_site_new (SlwGame *game, SlwThrottle *throttle)
{
  SlwSite *site = g_new0 (SlwSite, 1);

  site->game = slw_game_ref (game);
  site->throttle = throttle != NULL ? slw_throttle_ref (throttle) : NULL;
  site->client = slw_client_new ();
  site->mirrors = g_array_new (FALSE, FALSE, sizeof (SlwMirror));
  g_array_set_clear_func (site->mirrors, mirror_clear);
  site->probed = g_hash_table_new (NULL, NULL);
  return site;
}

SlwSite *
slw_site_new_bundled (SlwGame *game)
{
  SlwSite *site = slw_site_new (game, NULL);

  site->bundled = TRUE;
  return site;
}

void
slw_site_free (SlwSite *site)
{
  g_hash_table_unref (site->probed);
  g_clear_pointer (&site->probed_release, slw_release_unref);
  g_array_unref (site->mirrors);
  slw_client_free (site->client);
  g_clear_pointer (&site->throttle, slw_throttle_unref);
  slw_game_unref (site->game);
  g_free (site);
}

static gboolean
is_folder (GUri *uri)
{
  return g_str_has_suffix (g_uri_get_path (uri), "/");
}

static void
append_mirror (SlwSite *site, GUri *uri)
{
  SlwMirror mirror = { g_uri_ref (uri), g_uri_ref (uri), 0 };

  g_array_append_val (site->mirrors, mirror);
}

static gboolean
add_mirror (SlwSite *site, const char *address, GError **error)
{
  g_autoptr (GUri) uri = slw_address_parse (address, error);
  g_autofree char *path = NULL;

  if (uri == NULL)
    return FALSE;

  path = slw_address_is_local (uri) ? slw_address_dup_path (uri) : NULL;
  if (path != NULL && !is_folder (uri) && g_file_test (path, G_FILE_TEST_IS_DIR))
    {
      g_autofree char *folder = g_strconcat (address, "/", NULL);

      g_uri_unref (uri);
      uri = slw_address_parse (folder, error);
      if (uri == NULL)
        return FALSE;
    }
  append_mirror (site, uri);
  return TRUE;
}

static gboolean
add_mirrors (SlwSite *site, GError **error)
{
  const SlwGame *game = site->game;

  if (site->bundled)
    {
      g_autofree char *address = g_filename_to_uri (game->bundled, NULL, error);

      return address != NULL && add_mirror (site, address, error);
    }

  if (site->only_address != NULL)
    return add_mirror (site, site->only_address, error);

  if (!add_mirror (site, game->feed, error))
    return FALSE;
  for (guint i = 0; game->mirrors[i] != NULL && site->mirrors->len < SLW_MAX_MIRRORS; i++)
    if (!add_mirror (site, game->mirrors[i], error))
      return FALSE;
  return TRUE;
}

GStrv
slw_site_find_mirrors (SlwSite *site, GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  GUri *feed;

  g_array_set_size (site->mirrors, 0);
  site->mirror = 0;
  if (!add_mirrors (site, error))
    return NULL;

  feed = slw_site_mirror (site, 0)->given;
  if (!is_folder (feed))
    {
      g_autofree char *path = slw_address_dup_path (feed);

      g_strv_builder_add (names, slw_path_name (path));
      return g_strv_builder_end (names);
    }

  g_strv_builder_add (names, SLW_FEED_NAME);
  if (!slw_site_is_signed (site))
    {
      g_autoptr (GError) doubt = NULL;
      g_autofree char *folder = slw_address_is_local (feed) ? slw_address_dup_path (feed) : NULL;
      g_autofree char *platform = slw_site_dup_platform (site->game, folder, &doubt);
      g_auto (GStrv) usual = slw_plain_dup_usual_paths (platform);
      g_autofree char *own = site->bundled ? slw_typed_dup_file_name (site->game->feed) : NULL;

      if (doubt != NULL && !site->bundled)
        {
          g_propagate_error (error, g_steal_pointer (&doubt));
          return NULL;
        }
      if (own != NULL)
        g_strv_builder_add (names, own);
      g_strv_builder_addv (names, (const char **) usual);
    }
  return g_strv_builder_end (names);
}

void
slw_site_name_feed (SlwSite *site, const char *name)
{
  g_autofree char *address = slw_path_to_address (name);

  for (guint i = 0; i < site->mirrors->len; i++)
    {
      SlwMirror *mirror = slw_site_mirror (site, i);
      GUri *feed =
          is_folder (mirror->given) ? slw_address_resolve (mirror->given, address, NULL) : NULL;

      if (feed != NULL)
        {
          g_uri_unref (mirror->feed);
          mirror->feed = feed;
        }
    }
}

void
slw_site_drop_other_mirrors (SlwSite *site)
{
  g_array_set_size (site->mirrors, site->mirror + 1);
  g_array_remove_range (site->mirrors, 0, site->mirror);
  site->mirror = 0;
}

/* Files are looked for beside the feed's own address first, because hosts such as GitHub redirect
 * each file to a signed address of its own, beside which there is nothing. */
void
slw_site_add_moved_feed (SlwSite *site, GUri *uri)
{
  g_autofree char *from = slw_address_describe (slw_site_mirror (site, site->mirror)->feed);
  g_autofree char *to = slw_address_describe (uri);

  if (!g_str_equal (from, to) && g_uri_get_query (uri) == NULL
      && site->mirrors->len < SLW_MAX_MIRRORS)
    append_mirror (site, uri);
}
