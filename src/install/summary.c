#include "install/summary.h"

#include <glib/gi18n-lib.h>

void
slw_choice_clear (SlwChoice *choice)
{
  g_clear_pointer (&choice->channel, g_free);
  g_clear_pointer (&choice->version, g_free);
  g_clear_pointer (&choice->components, g_strfreev);
  g_clear_pointer (&choice->declined, g_strfreev);
}

void
slw_choice_copy (SlwChoice *to, const SlwChoice *from)
{
  SlwChoice copy = {
    .channel = g_strdup (from->channel),
    .version = g_strdup (from->version),
    .components = g_strdupv (from->components),
    .declined = g_strdupv (from->declined),
  };

  slw_choice_clear (to);
  *to = copy;
}

static gboolean
lists_equal (GStrv a, GStrv b)
{
  if (a == NULL || b == NULL)
    return a == b;

  return g_strv_equal ((const char *const *) a, (const char *const *) b);
}

gboolean
slw_choice_equal (const SlwChoice *a, const SlwChoice *b)
{
  return g_strcmp0 (a->channel, b->channel) == 0 && g_strcmp0 (a->version, b->version) == 0
         && lists_equal (a->components, b->components) && lists_equal (a->declined, b->declined);
}

static void
note_free (gpointer data)
{
  SlwSummaryNote *note = data;

  g_free (note->version);
  g_free (note->text);
  g_free (note);
}

static void
component_free (gpointer data)
{
  SlwSummaryComponent *component = data;

  g_free (component->id);
  g_free (component->name);
  g_strfreev (component->requirements);
  g_free (component);
}

SlwSummary *
slw_summary_new (void)
{
  SlwSummary *summary = g_new0 (SlwSummary, 1);

  summary->damaged = g_new0 (char *, 1);
  summary->channels = g_new0 (char *, 1);
  summary->versions = g_new0 (char *, 1);
  summary->notes = g_ptr_array_new_with_free_func (note_free);
  summary->components = g_ptr_array_new_with_free_func (component_free);

  return summary;
}

void
slw_summary_free (SlwSummary *summary)
{
  g_free (summary->version);
  g_free (summary->notice);
  g_free (summary->installed_version);
  g_strfreev (summary->damaged);
  g_ptr_array_unref (summary->notes);
  slw_choice_clear (&summary->choice);
  g_free (summary->channel);
  g_strfreev (summary->channels);
  g_strfreev (summary->versions);
  g_ptr_array_unref (summary->components);
  g_free (summary);
}

void
slw_outcome_free (SlwOutcome *outcome)
{
  g_free (outcome->version);
  g_strfreev (outcome->written);
  g_free (outcome->set_aside_dir);
  g_strfreev (outcome->set_aside);
  g_free (outcome);
}

char *
slw_outcome_describe_repair (const SlwOutcome *outcome, const SlwSummary *summary)
{
  guint repaired = g_strv_length (outcome->written);
  g_autofree char *size = g_format_size (outcome->download_bytes);

  if (repaired == 0)
    return g_strdup (_("All files are intact"));

  /* Translators: the last value is the size of the download, such as "1.2 MB". */
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "Checked %'u file: %'u repaired (%s)",
                                       "Checked %'u files: %'u repaired (%s)",
                                       summary->checked_files),
                          summary->checked_files, repaired, size);
}
