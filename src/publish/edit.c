#include "publish/edit.h"

#include "core/error.h"
#include "publish/keyring.h"
#include "publish/retired.h"

#include <glib/gi18n-lib.h>

static gboolean
is_signed_by (GBytes *text, const char *const *public_keys)
{
  g_autoptr (SlwFeed) feed = slw_feed_read (text, public_keys, NULL);

  return feed != NULL;
}

/* Players trust the keys in the game file. */
static gboolean
check_keys_against_game (const GPtrArray *keys, const SlwGame *game, GError **error)
{
  if (game == NULL)
    return TRUE;

  for (guint i = 0; i < keys->len; i++)
    {
      g_autofree char *public_key = slw_key_dup_public (keys->pdata[i]);

      if (g_strv_contains ((const char *const *) game->public_keys, public_key))
        return TRUE;
    }
  return slw_fail (
      error, SLW_ERROR_KEY,
      _("The secret key is not one of the game file’s PublicKeys, so players would refuse the feed"));
}

/* The site may have come from a host that others can write to, and signing it would vouch for their
 * changes. Launchers already shipped may know only one of the keys that signed it. */
static gboolean
check_keys_against_feed (const SlwEdit *edit, GBytes *text, const SlwEditOptions *options,
                         GError **error)
{
  const SlwGame *game = options->game;
  guint n_kept = 0;

  for (guint i = 0; i < edit->keys->len; i++)
    {
      g_autofree char *public_key = slw_key_dup_public (edit->keys->pdata[i]);

      n_kept += is_signed_by (text, (const char *const[]){ public_key, NULL });
    }

  if (n_kept == 0
      && (game == NULL || !is_signed_by (text, (const char *const *) game->public_keys)))
    return slw_fail (
        error, SLW_ERROR_SIGNATURE,
        _("The site’s feed is not signed with this key, or was changed after it was signed"));
  if (n_kept < edit->feed->n_signatures && !options->retire_keys)
    return slw_fail (
        error, SLW_ERROR_KEY,
        _("The site’s feed is signed with a key that was not given, and launchers that know only that key would stop updating. Give each key with --key, or add --retire-keys."));
  return TRUE;
}

static gboolean
load_keys (SlwEdit *edit, const SlwEditOptions *options, GError **error)
{
  if (options->game != NULL && options->game->public_keys[0] == NULL)
    {
      slw_fail (error, SLW_ERROR_KEY,
                _("The game file has no PublicKeys, so it is for a plain feed. Give --format."));
      return FALSE;
    }

  edit->keys = slw_keyring_load (options->key_paths, edit->feed->game_id, error);
  return edit->keys != NULL && check_keys_against_game (edit->keys, options->game, error);
}

static gboolean
open_store (SlwEdit *edit, const SlwEditOptions *options, GError **error)
{
  edit->store = slw_store_open (options->site, options->new_site, error);
  return edit->store != NULL && slw_store_lock (edit->store, error);
}

static gboolean
start_site (SlwEdit *edit, const SlwEditOptions *options, GError **error)
{
  edit->feed = slw_feed_new (options->game->id);
  if (!load_keys (edit, options, error) || !open_store (edit, options, error))
    return FALSE;

  if (slw_store_has_feed (edit->store))
    return slw_fail (error, SLW_ERROR_SITE,
                     _("The folder “%s” already holds a site. Leave out --new-site to add to it."),
                     options->site);
  return TRUE;
}

static gboolean
resume_site (SlwEdit *edit, const SlwEditOptions *options, GError **error)
{
  g_autoptr (GBytes) text = NULL;

  if (!open_store (edit, options, error))
    return FALSE;

  text = slw_store_read_feed (edit->store, error);
  edit->feed = text != NULL ? slw_feed_read_unverified (text, error) : NULL;
  if (edit->feed == NULL)
    return FALSE;
  if (options->game != NULL && !g_str_equal (options->game->id, edit->feed->game_id))
    return slw_fail (error, SLW_ERROR_WRONG_GAME, _("The site is for the game “%s”, not for “%s”"),
                     edit->feed->game_id, options->game->id);

  return options->dry_run
         || (load_keys (edit, options, error)
             && check_keys_against_feed (edit, text, options, error));
}

SlwEdit *
slw_edit_begin (const SlwEditOptions *options, GError **error)
{
  g_autoptr (SlwEdit) edit = g_new0 (SlwEdit, 1);
  guint64 now = g_get_real_time () / G_USEC_PER_SEC;

  if (!(options->new_site ? start_site : resume_site) (edit, options, error))
    return NULL;

  edit->feed->serial = MAX (edit->feed->serial + 1, now);
  edit->roots = slw_retired_list_roots (edit->feed);
  edit->retired = slw_retired_load (edit->store);
  return g_steal_pointer (&edit);
}

void
slw_edit_free (SlwEdit *edit)
{
  g_clear_pointer (&edit->store, slw_store_free);
  g_clear_pointer (&edit->feed, slw_feed_free);
  g_clear_pointer (&edit->keys, g_ptr_array_unref);
  g_clear_pointer (&edit->roots, g_hash_table_unref);
  g_clear_pointer (&edit->retired, g_hash_table_unref);
  g_free (edit);
}

gboolean
slw_edit_retire (SlwEdit *edit)
{
  g_autoptr (GHashTable) roots = slw_retired_list_roots (edit->feed);
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;
  gboolean any = FALSE;
  GHashTableIter iter;
  const char *address;
  const SlwRetired *root;

  g_hash_table_iter_init (&iter, edit->roots);
  while (g_hash_table_iter_next (&iter, (gpointer *) &address, (gpointer *) &root))
    if (!g_hash_table_contains (roots, address))
      {
        slw_retired_table_add (edit->retired, address, root->kind, now);
        g_hash_table_iter_remove (&iter);
        any = TRUE;
      }
  return any;
}

gboolean
slw_edit_commit (SlwEdit *edit, GError **error)
{
  g_autoptr (GBytes) text = slw_feed_write (edit->feed, edit->keys);
  g_autoptr (SlwFeed) readable = slw_feed_read_unverified (text, error);

  slw_edit_retire (edit);
  return readable != NULL && slw_retired_save (edit->store, edit->retired, error)
         && slw_folder_replace (edit->store->root, SLW_FEED_NAME, text, error);
}
