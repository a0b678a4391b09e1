#include <glib/gi18n-lib.h>

#include "cli/choice.h"
#include "core/error.h"

/* Leaves @unpacked NULL if the bundled copy has nothing new, or is damaged. */
static gboolean
unpack_bundle (SlwCli *cli, SlwOutcome **unpacked, GError **error)
{
  g_autoptr (SlwTransaction) local = slw_transaction_new (cli->game, cli->dir, SLW_INTENT_LOCAL);
  g_autoptr (SlwSummary) summary = slw_steps_prepare (cli, local, error);
  g_autoptr (GError) cause = NULL;

  if (summary == NULL)
    return FALSE;
  if (!summary->unattended || summary->verdict == SLW_VERDICT_UP_TO_DATE)
    return TRUE;
  *unpacked = slw_steps_apply (cli, local, &cause);
  if (g_error_matches (cause, SLW_ERROR, SLW_ERROR_CORRUPT)
      || g_error_matches (cause, SLW_ERROR, SLW_ERROR_NOT_FOUND))
    slw_cli_warn (_("The bundled copy could not be unpacked: %s"), cause->message);
  else if (cause != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  return TRUE;
}

static gboolean
is_unreachable (const GError *error)
{
  return error->domain == SLW_ERROR
         && (error->code == SLW_ERROR_NETWORK || error->code == SLW_ERROR_SERVER
             || error->code == SLW_ERROR_NOT_FOUND || error->code == SLW_ERROR_WEB_PAGE
             || error->code == SLW_ERROR_TLS);
}

/* A file that was unpacked and then updated counts once. */
static guint
count_written (const SlwOutcome *unpacked, const SlwOutcome *fetched)
{
  g_autoptr (GHashTable) paths = NULL;

  if (unpacked == NULL || fetched == NULL)
    return g_strv_length ((fetched ?: unpacked)->written);
  paths = g_hash_table_new (g_str_hash, g_str_equal);
  for (char **path = unpacked->written; *path != NULL; path++)
    g_hash_table_add (paths, *path);
  for (char **path = fetched->written; *path != NULL; path++)
    g_hash_table_add (paths, *path);
  return g_hash_table_size (paths);
}

static void
tell (SlwCli *cli, const SlwOutcome *unpacked, const SlwOutcome *fetched)
{
  const SlwOutcome *last = fetched ?: unpacked;
  guint written = count_written (unpacked, fetched);
  guint64 bytes = fetched != NULL ? fetched->download_bytes : 0;
  g_autofree char *title = slw_steps_dup_title (cli, last->version);
  g_autofree char *size = g_format_size (bytes);

  slw_steps_set_result (cli, last->version, written, bytes);
  json_object_set_int_member (cli->result, "files_removed", last->files_removed);
  if (written == 0 && last->files_removed == 0)
    {
      slw_cli_print (cli, _("%s is up to date."), title);
      return;
    }
  slw_cli_print (cli, _("%s is installed in %s."), title, cli->dir);
  slw_cli_print (cli,
                 g_dngettext (GETTEXT_PACKAGE, "%'u file written, %'u removed, %s downloaded.",
                              "%'u files written, %'u removed, %s downloaded.", written),
                 written, last->files_removed, size);
}

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwOutcome) unpacked = NULL;
  g_autoptr (SlwOutcome) fetched = NULL;
  g_autoptr (SlwTransaction) transaction = NULL;
  g_autoptr (SlwSummary) summary = NULL;
  g_autoptr (GError) cause = NULL;

  if (cli->game->bundled != NULL && !unpack_bundle (cli, &unpacked, error))
    return FALSE;

  summary = slw_choice_prepare (cli, TRUE, &transaction, &cause);
  if (summary != NULL)
    {
      fetched = slw_steps_apply (cli, transaction, error);
      if (fetched == NULL)
        return FALSE;
    }
  else if (unpacked != NULL && is_unreachable (cause))
    slw_cli_warn (_("The bundled copy was installed, but updates could not be checked for: %s"),
                  cause->message);
  else
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  tell (cli, unpacked, fetched);
  return TRUE;
}

const SlwVerb slw_verb_update = {
  .name = "update",
  .summary = N_("Install the game, or bring it up to date."),
  .needs = SLW_NEEDS_INSTALL,
  .transfers = TRUE,
  .options = slw_choice_options,
  .run = run,
};
