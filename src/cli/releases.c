#include "cli/studio.h"

#include <glib/gi18n-lib.h>

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwStore) store = slw_store_open (cli->arguments[0], FALSE, error);
  g_autoptr (GBytes) text = store != NULL ? slw_store_read_feed (store, error) : NULL;
  g_autoptr (SlwFeed) feed = NULL;

  if (text == NULL)
    return FALSE;

  if (cli->game != NULL)
    feed = slw_feed_read (text, (const char *const *) cli->game->public_keys, error);
  else
    feed = slw_feed_read_unverified (text, error);
  if (feed == NULL)
    return FALSE;

  json_object_set_string_member (cli->result, "game", feed->game_id);
  slw_studio_print_tracks (cli, feed->tracks);
  return TRUE;
}

const SlwVerb slw_verb_releases = {
  .name = "releases",
  .summary = N_("List a site's releases."),
  .synopsis = "SITE",
  .min_arguments = 1,
  .max_arguments = 1,
  .needs = SLW_NEEDS_GAME_FILE,
  .run = run,
};
