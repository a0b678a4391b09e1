#include <glib/gi18n-lib.h>

#include "cli/bar.h"
#include "cli/choice.h"

static gboolean
measure (SlwCli *cli, SlwTransaction *transaction, SlwSummary **summary, GError **error)
{
  g_autoptr (SlwBar) bar G_GNUC_UNUSED = slw_bar_start (slw_transaction_get_progress (transaction));

  slw_summary_free (*summary);
  *summary = slw_transaction_measure (transaction, 0, cli->cancellable, error);
  return *summary != NULL;
}

static void
print_verdict (const SlwCli *cli, const SlwSummary *summary)
{
  g_autofree char *title = slw_steps_dup_title (cli, summary->version);

  if (summary->verdict == SLW_VERDICT_UP_TO_DATE)
    slw_cli_print (cli, _("%s is up to date."), title);
  else if (summary->verdict == SLW_VERDICT_INSTALL)
    slw_cli_print (cli, _("%s can be installed in %s."), title, cli->dir);
  else if (summary->verdict == SLW_VERDICT_REPAIR)
    slw_cli_print (cli, _("%s has missing or changed files."), title);
  else
    slw_cli_print (cli, _("An update is available: %s."), title);
  if (summary->below_minimum)
    slw_cli_print (cli, _("The installed version can no longer be played."));
}

static void
print_sizes (const SlwCli *cli, const SlwSummary *summary)
{
  g_autofree char *download = g_format_size (summary->download_bytes);
  g_autofree char *needed = g_format_size (summary->space_needed);
  g_autofree char *available = g_format_size (summary->space_free);

  slw_cli_print (cli,
                 summary->estimated
                     ? g_dngettext (GETTEXT_PACKAGE, "%'u file to write, about %s to download.",
                                    "%'u files to write, about %s to download.", summary->files)
                     : g_dngettext (GETTEXT_PACKAGE, "%'u file to write, %s to download.",
                                    "%'u files to write, %s to download.", summary->files),
                 summary->files, download);
  slw_cli_print (cli, _("It needs %s of space, and %s is free."), needed, available);
}

static void
tell_components (SlwCli *cli, const SlwSummary *summary)
{
  JsonArray *list = json_array_new ();

  if (summary->components->len > 0)
    slw_cli_print (cli, _("Components:"));
  for (guint i = 0; i < summary->components->len; i++)
    {
      const SlwSummaryComponent *component = summary->components->pdata[i];
      g_autofree char *size = g_format_size (component->size);
      JsonObject *item = json_object_new ();

      slw_cli_print (cli, "  [%c] %s: %s%s%s", component->selected ? 'x' : ' ', component->id,
                     component->name, component->size > 0 ? ", " : "",
                     component->size > 0 ? size : "");
      json_object_set_string_member (item, "id", component->id);
      json_object_set_string_member (item, "name", component->name);
      json_object_set_int_member (item, "size", (gint64) component->size);
      json_object_set_boolean_member (item, "selected", component->selected);
      json_array_add_object_element (list, item);
    }
  json_object_set_array_member (cli->result, "components", list);
}

static void
tell_notes (SlwCli *cli, const SlwSummary *summary)
{
  gboolean are_news =
      summary->verdict == SLW_VERDICT_INSTALL || summary->verdict == SLW_VERDICT_UPDATE;
  JsonArray *list = json_array_new ();

  for (guint i = 0; are_news && i < summary->notes->len; i++)
    {
      const SlwSummaryNote *note = summary->notes->pdata[i];
      g_autofree char *title = slw_steps_dup_title (cli, note->version);
      g_autofree char *text = g_strchomp (g_strdup (note->text));
      JsonObject *item = json_object_new ();

      slw_cli_print (cli, "\n%s\n%s", title, text);
      json_object_set_string_member (item, "version", note->version);
      json_object_set_string_member (item, "text", note->text);
      json_array_add_object_element (list, item);
    }
  json_object_set_array_member (cli->result, "notes", list);
}

static void
set_result (SlwCli *cli, const SlwSummary *summary)
{
  static const char *const states[] = {
    [SLW_VERDICT_NOT_INSTALLED] = "not-installed",
    [SLW_VERDICT_UP_TO_DATE] = "up-to-date",
    [SLW_VERDICT_INSTALL] = "install",
    [SLW_VERDICT_UPDATE] = "update",
    [SLW_VERDICT_REPAIR] = "repair",
    [SLW_VERDICT_UNINSTALL] = "uninstall",
  };
  JsonObject *result = cli->result;

  slw_steps_set_result (cli, summary->version, summary->files, summary->download_bytes);
  json_object_set_string_member (result, "state", states[summary->verdict]);
  json_object_set_string_member (result, "installed_version", summary->installed_version);
  json_object_set_boolean_member (result, "required", summary->below_minimum);
  json_object_set_boolean_member (result, "estimated", summary->estimated);
  json_object_set_int_member (result, "files_removed", summary->files_removed);
  json_object_set_int_member (result, "resumed_bytes", (gint64) summary->resumed_bytes);
  json_object_set_int_member (result, "space_needed", (gint64) summary->space_needed);
  json_object_set_int_member (result, "space_free", (gint64) summary->space_free);
  json_object_set_string_member (result, "channel", summary->channel);
  json_object_set_array_member (result, "channels",
                                slw_cli_json_strings ((const char *const *) summary->channels));
  json_object_set_array_member (result, "versions",
                                slw_cli_json_strings ((const char *const *) summary->versions));
}

/* With no file to change, it still takes an update to make the folder hold that release. */
static SlwVerdict
get_verdict (const SlwSummary *summary)
{
  if (summary->verdict != SLW_VERDICT_UP_TO_DATE)
    return summary->verdict;
  if (!summary->installed)
    return SLW_VERDICT_INSTALL;

  return g_strcmp0 (summary->version, summary->installed_version) != 0 ? SLW_VERDICT_UPDATE
                                                                       : SLW_VERDICT_UP_TO_DATE;
}

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwTransaction) transaction = NULL;
  g_autoptr (SlwSummary) summary = slw_choice_prepare (cli, FALSE, &transaction, error);

  if (summary == NULL || (summary->measurable && !measure (cli, transaction, &summary, error)))
    return FALSE;

  summary->verdict = get_verdict (summary);
  set_result (cli, summary);
  print_verdict (cli, summary);
  if (summary->files > 0)
    print_sizes (cli, summary);
  tell_components (cli, summary);
  tell_notes (cli, summary);
  return TRUE;
}

const SlwVerb slw_verb_check = {
  .name = "check",
  .summary = N_("Say what an update would download."),
  .needs = SLW_NEEDS_INSTALL,
  .options = slw_choice_options,
  .run = run,
};
