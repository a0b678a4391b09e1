#include <glib/gi18n-lib.h>

#include "cli/steps.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwTransaction) transaction =
      slw_transaction_new (cli->game, cli->dir, SLW_INTENT_UNINSTALL);
  g_autoptr (SlwSummary) summary = slw_steps_prepare (cli, transaction, error);
  g_autoptr (SlwOutcome) outcome =
      summary != NULL ? slw_steps_apply (cli, transaction, error) : NULL;

  if (outcome == NULL)
    return FALSE;
  slw_cli_print (cli,
                 g_dngettext (GETTEXT_PACKAGE, "%'u file was removed from %s.",
                              "%'u files were removed from %s.", outcome->files_removed),
                 outcome->files_removed, cli->dir);
  json_object_set_int_member (cli->result, "files_removed", outcome->files_removed);
  json_object_set_string_member (cli->result, "dir", cli->dir);
  return TRUE;
}

const SlwVerb slw_verb_uninstall = {
  .name = "uninstall",
  .summary = N_("Remove the game's files, and keep the player's."),
  .needs = SLW_NEEDS_INSTALL,
  .dir_is_enough = TRUE,
  .run = run,
};
