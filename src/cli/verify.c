#include <glib/gi18n-lib.h>

#include "cli/steps.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwTransaction) transaction =
      slw_transaction_new (cli->game, cli->dir, SLW_INTENT_VERIFY);
  g_autoptr (SlwSummary) summary = slw_steps_prepare (cli, transaction, error);
  guint damaged;

  if (summary == NULL)
    return FALSE;

  damaged = g_strv_length (summary->damaged);
  slw_steps_set_result (cli, summary->version, damaged, summary->download_bytes);
  if (damaged == 0)
    slw_cli_print (cli,
                   g_dngettext (GETTEXT_PACKAGE, "Checked %'u file: it is intact.",
                                "Checked %'u files: all are intact.", summary->checked_files),
                   summary->checked_files);
  else
    slw_cli_print (cli,
                   g_dngettext (GETTEXT_PACKAGE, "%'u file of %'u is missing or changed:",
                                "%'u files of %'u are missing or changed:", damaged),
                   damaged, summary->checked_files);
  slw_steps_list (cli, "damaged", summary->damaged);
  slw_steps_tell_foreign (cli, summary);
  if (damaged > 0)
    {
      slw_cli_print (cli, _("Run “slipway repair” to restore the game."));
      cli->status = SLW_EXIT_DAMAGE;
    }
  return TRUE;
}

const SlwVerb slw_verb_verify = {
  .name = "verify",
  .summary = N_("Look for missing or changed files."),
  .needs = SLW_NEEDS_INSTALL,
  .dir_is_enough = TRUE,
  .run = run,
};
