#include "cli/studio.h"

#include <glib/gi18n-lib.h>

#include "publish/channels.h"

static SlwChange change;

static const GOptionEntry options[] = {
  { "channel", 0, 0, G_OPTION_ARG_STRING, &change.channel, N_("Only from this channel"),
    N_("CHANNEL") },
  { "platform", 0, 0, G_OPTION_ARG_STRING, &change.platform, N_("Only for this platform"),
    N_("PLATFORM") },
  SLW_STUDIO_KEY_OPTIONS,
  G_OPTION_ENTRY_NULL,
};

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwEdit) edit = slw_studio_begin_edit (cli, cli->arguments[0], error);
  g_autoptr (GPtrArray) changed = NULL;

  change.version = cli->arguments[1];
  changed = edit != NULL ? slw_feed_withdraw (edit->feed, &change, error) : NULL;
  if (changed == NULL || !slw_edit_commit (edit, error))
    return FALSE;

  slw_studio_print_tracks (cli, changed);
  return TRUE;
}

const SlwVerb slw_verb_withdraw = {
  .name = "withdraw",
  .summary = N_("Take a release back."),
  .synopsis = "SITE VERSION",
  .min_arguments = 2,
  .max_arguments = 2,
  .needs = SLW_NEEDS_GAME_FILE,
  .options = options,
  .run = run,
};
