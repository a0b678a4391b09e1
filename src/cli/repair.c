#include <glib/gi18n-lib.h>

#include "cli/steps.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwTransaction) transaction =
      slw_transaction_new (cli->game, cli->dir, SLW_INTENT_REPAIR);
  g_autoptr (SlwSummary) summary = slw_steps_prepare (cli, transaction, error);
  g_autoptr (SlwOutcome) outcome = NULL;
  g_autofree char *description = NULL;

  if (summary == NULL)
    return FALSE;
  if (summary->notice != NULL)
    slw_cli_warn ("%s", summary->notice);
  outcome = slw_steps_apply (cli, transaction, error);
  if (outcome == NULL)
    return FALSE;

  description = slw_outcome_describe_repair (outcome, summary);
  slw_steps_set_result (cli, outcome->version, g_strv_length (outcome->written),
                        outcome->download_bytes);
  slw_cli_print (cli, "%s", description);
  slw_steps_list (cli, "repaired", outcome->written);
  slw_steps_tell_foreign (cli, summary);
  return TRUE;
}

const SlwVerb slw_verb_repair = {
  .name = "repair",
  .summary = N_("Restore missing or changed files."),
  .needs = SLW_NEEDS_INSTALL,
  .transfers = TRUE,
  .run = run,
};
