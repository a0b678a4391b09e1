#include "cli/studio.h"

#include <glib/gi18n-lib.h>

#include "publish/channels.h"

static SlwChange change;

static const GOptionEntry options[] = {
  { "channel", 0, 0, G_OPTION_ARG_STRING, &change.channel,
    N_("The channel to offer it on (default: stable)"), N_("CHANNEL") },
  { "platform", 0, 0, G_OPTION_ARG_STRING, &change.platform, N_("Only for this platform"),
    N_("PLATFORM") },
  { "required", 0, 0, G_OPTION_ARG_NONE, &change.required,
    N_("Players must update before they can play"), NULL },
  { "restore", 0, 0, G_OPTION_ARG_NONE, &change.restore,
    N_("Offer a withdrawn release again, by default where it was withdrawn"), NULL },
  SLW_STUDIO_KEY_OPTIONS,
  G_OPTION_ENTRY_NULL,
};

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwEdit) edit = slw_studio_begin_edit (cli, cli->arguments[0], error);
  g_autoptr (GPtrArray) remarks = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) changed = NULL;

  change.version = cli->arguments[1];
  changed = edit != NULL ? slw_feed_promote (edit->feed, &change, error) : NULL;
  if (changed == NULL)
    return FALSE;

  for (guint i = 0; i < changed->len; i++)
    slw_track_trim (edit->feed, changed->pdata[i], SLW_MAX_LISTED, remarks);
  if (!slw_edit_commit (edit, error))
    return FALSE;

  slw_studio_print_remarks (cli, remarks);
  slw_studio_print_tracks (cli, changed);
  return TRUE;
}

const SlwVerb slw_verb_promote = {
  .name = "promote",
  .summary = N_("Offer a release on another channel."),
  .synopsis = "SITE VERSION",
  .min_arguments = 2,
  .max_arguments = 2,
  .needs = SLW_NEEDS_GAME_FILE,
  .options = options,
  .run = run,
};
