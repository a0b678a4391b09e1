#include "cli/studio.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "publish/prune.h"

static SlwPruneOptions wanted = { .n_kept = 5, .days = 7 };

static const GOptionEntry options[] = {
  { "keep", 0, 0, G_OPTION_ARG_INT, &wanted.n_kept,
    N_("How many releases each channel keeps (default: 5)"), N_("COUNT") },
  { "days", 0, 0, G_OPTION_ARG_INT, &wanted.days,
    N_("How long a file stays after it is last needed (default: 7)"), N_("DAYS") },
  { "dry-run", 0, 0, G_OPTION_ARG_NONE, &wanted.dry_run, N_("Only say what would happen"), NULL },
  SLW_STUDIO_KEY_OPTIONS,
  G_OPTION_ENTRY_NULL,
};

static void
print_outcome (const SlwCli *cli, const SlwPruned *pruned)
{
  g_autofree char *deleted_size = g_format_size (pruned->deleted_bytes);
  g_autofree char *waiting_size = g_format_size (pruned->waiting_bytes);
  guint count = pruned->deleted->len;

  if (wanted.dry_run)
    slw_cli_print (cli,
                   g_dngettext (GETTEXT_PACKAGE, "%'u file would be deleted (%s).",
                                "%'u files would be deleted (%s).", count),
                   count, deleted_size);
  else
    slw_cli_print (
        cli,
        g_dngettext (GETTEXT_PACKAGE, "Deleted %'u file (%s).", "Deleted %'u files (%s).", count),
        count, deleted_size);

  if (pruned->n_waiting > 0)
    slw_cli_print (
        cli,
        g_dngettext (GETTEXT_PACKAGE,
                     "%'u file (%s) stays for downloads in progress, until a later prune.",
                     "%'u files (%s) stay for downloads in progress, until a later prune.",
                     pruned->n_waiting),
        pruned->n_waiting, waiting_size);
  if (wanted.dry_run)
    slw_cli_print (cli, _("This was a dry run. Nothing has changed."));
}

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwEdit) edit = NULL;
  g_autoptr (SlwPruned) pruned = NULL;

  if ((int) wanted.n_kept < 1 || (int) wanted.days < 0)
    return slw_fail (error, SLW_ERROR_USAGE, _("--keep is at least 1, and --days at least 0."));

  slw_studio_options.dry_run = wanted.dry_run;
  edit = slw_studio_begin_edit (cli, cli->arguments[0], error);
  pruned = edit != NULL ? slw_prune (edit, &wanted, error) : NULL;
  if (pruned == NULL)
    return FALSE;

  slw_studio_print_remarks (cli, pruned->remarks);
  print_outcome (cli, pruned);
  g_ptr_array_add (pruned->deleted, NULL);
  json_object_set_array_member (
      cli->result, "deleted", slw_cli_json_strings ((const char *const *) pruned->deleted->pdata));
  json_object_set_int_member (cli->result, "deleted_bytes", (gint64) pruned->deleted_bytes);
  json_object_set_int_member (cli->result, "waiting_bytes", (gint64) pruned->waiting_bytes);
  return TRUE;
}

const SlwVerb slw_verb_prune = {
  .name = "prune",
  .summary = N_("Drop old releases and their data."),
  .synopsis = "SITE",
  .min_arguments = 1,
  .max_arguments = 1,
  .needs = SLW_NEEDS_GAME_FILE,
  .options = options,
  .run = run,
};
