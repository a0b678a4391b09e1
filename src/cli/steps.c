#include "cli/steps.h"

#include <glib/gi18n-lib.h>

#include "cli/bar.h"

static void
tell_set_aside (SlwCli *cli, const SlwOutcome *outcome)
{
  guint count = g_strv_length (outcome->set_aside);

  if (count == 0)
    return;
  slw_cli_print (cli,
                 g_dngettext (GETTEXT_PACKAGE, "%'u changed file was set aside in %s:",
                              "%'u changed files were set aside in %s:", count),
                 count, outcome->set_aside_dir);
  slw_steps_list (cli, "set_aside", outcome->set_aside);
  json_object_set_string_member (cli->result, "set_aside_dir", outcome->set_aside_dir);
}

SlwSummary *
slw_steps_prepare (SlwCli *cli, SlwTransaction *transaction, GError **error)
{
  g_autoptr (SlwBar) bar G_GNUC_UNUSED = slw_bar_start (slw_transaction_get_progress (transaction));
  g_autoptr (SlwThrottle) throttle = slw_throttle_new ();
  g_autoptr (SlwOutcome) recovery = NULL;
  SlwSummary *summary;

  slw_throttle_set_rate (throttle, cli->rate);
  slw_transaction_set_throttle (transaction, throttle);
  summary = slw_transaction_prepare (transaction, cli->cancellable, error);
  recovery = slw_transaction_dup_recovery (transaction);
  tell_set_aside (cli, recovery);
  return summary;
}

SlwOutcome *
slw_steps_apply (SlwCli *cli, SlwTransaction *transaction, GError **error)
{
  g_autoptr (SlwBar) bar G_GNUC_UNUSED = slw_bar_start (slw_transaction_get_progress (transaction));
  SlwOutcome *outcome;

  if (!slw_transaction_stage (transaction, cli->cancellable, error))
    return NULL;
  outcome = slw_transaction_commit (transaction, FALSE, cli->cancellable, error);
  if (outcome != NULL)
    tell_set_aside (cli, outcome);
  return outcome;
}

void
slw_steps_set_result (SlwCli *cli, const char *version, guint files, guint64 download_bytes)
{
  json_object_set_string_member (cli->result, "version", version);
  json_object_set_int_member (cli->result, "files", files);
  json_object_set_int_member (cli->result, "download_bytes", (gint64) download_bytes);
  json_object_set_string_member (cli->result, "dir", cli->dir);
}

void
slw_steps_list (SlwCli *cli, const char *name, GStrv paths)
{
  for (char **path = paths; *path != NULL; path++)
    slw_cli_print (cli, "  %s", *path);
  json_object_set_array_member (cli->result, name,
                                slw_cli_json_strings ((const char *const *) paths));
}

void
slw_steps_tell_foreign (SlwCli *cli, const SlwSummary *summary)
{
  if (summary->foreign_files > 0)
    slw_cli_print (cli,
                   g_dngettext (GETTEXT_PACKAGE, "%'u file in the folder is not the game's.",
                                "%'u files in the folder are not the game's.",
                                summary->foreign_files),
                   summary->foreign_files);
  json_object_set_int_member (cli->result, "checked_files", summary->checked_files);
  json_object_set_int_member (cli->result, "foreign_files", summary->foreign_files);
}

char *
slw_steps_dup_title (const SlwCli *cli, const char *version)
{
  return g_strjoin (" ", cli->game->name, version, NULL);
}
