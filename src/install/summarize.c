/* Puts a prepared transaction in the terms that a front end shows. */
#include "install/preflight.h"
#include "install/transaction-private.h"

static void
replace_list (GStrv *list, GStrv by)
{
  g_strfreev (*list);
  *list = by;
}

/* A file that an in-game updater changed is no damage once the target vouches for it. With no
 * ledger, the target is all that there is to go by. */
static void
list_damage (const SlwTransaction *self, SlwSummary *summary)
{
  gboolean checks_all = self->intent == SLW_INTENT_VERIFY || self->intent == SLW_INTENT_REPAIR;
  const SlwSurvey *survey = self->installed != NULL ? self->installed : self->scan->target;
  g_autoptr (GStrvBuilder) damaged = g_strv_builder_new ();

  if (self->installed == NULL && !checks_all)
    return;

  for (guint i = 0; i < survey->release->files->len; i++)
    {
      const char *path = slw_release_file (survey->release, i)->path;
      guint32 wanted;

      summary->checked_files += survey->states[i] != SLW_STATE_UNSEEN;
      if (!slw_state_is_damage (survey->states[i]))
        continue;

      wanted = slw_scan_find_wanted (self->scan, path);
      if (wanted == SLW_NONE || slw_state_is_damage (self->scan->target->states[wanted]))
        g_strv_builder_add (damaged, path);
    }

  replace_list (&summary->damaged, g_strv_builder_end (damaged));
}

static gboolean
has_note_for (const SlwRelease *release, const char *version)
{
  for (guint i = 0; i < release->notes->len; i++)
    if (g_strcmp0 (g_array_index (release->notes, SlwNote, i).version, version) == 0)
      return TRUE;

  return FALSE;
}

static void
add_notes (SlwSummary *summary, const SlwRelease *release, const SlwRelease *known)
{
  for (guint i = 0; i < release->notes->len; i++)
    {
      const SlwNote *note = &g_array_index (release->notes, SlwNote, i);
      SlwSummaryNote *copy;

      if (known != NULL && note->version != NULL && has_note_for (known, note->version))
        return;

      if (*note->text == '\0')
        continue;

      copy = g_new (SlwSummaryNote, 1);
      *copy = (SlwSummaryNote){ g_strdup (note->version), g_strdup (note->text) };
      g_ptr_array_add (summary->notes, copy);
    }
}

static void
list_components (const SlwTransaction *self, SlwSummary *summary)
{
  for (guint i = 0; i < self->rules->components->len; i++)
    {
      const SlwComponent *component = self->rules->components->pdata[i];
      SlwSummaryComponent *copy = g_new0 (SlwSummaryComponent, 1);

      copy->id = g_strdup (component->id);
      copy->name = g_strdup (component->name);
      copy->requirements = g_strdupv (component->requirements);
      copy->selected = g_strv_contains ((const char *const *) self->components, component->id);

      for (guint n = 0; n < self->target->files->len; n++)
        {
          const SlwFile *file = slw_release_file (self->target, n);

          if (file->size != SLW_SIZE_UNKNOWN && slw_globs_match (component->paths, file->path))
            copy->size += file->size;
        }

      g_ptr_array_add (summary->components, copy);
    }
}

static SlwVerdict
give_verdict (const SlwTransaction *self)
{
  const SlwLedger *ledger = self->ledger;

  if (self->intent == SLW_INTENT_UNINSTALL)
    return SLW_VERDICT_UNINSTALL;
  if (self->plan->files == 0 && self->plan->files_removed == 0)
    return SLW_VERDICT_UP_TO_DATE;
  if (ledger->release == NULL)
    return SLW_VERDICT_INSTALL;
  if (!slw_digest_equal (&ledger->release->id, &self->target->id)
      || !g_strv_equal ((const char *const *) self->components,
                        (const char *const *) ledger->components))
    return SLW_VERDICT_UPDATE;

  /* A feed with no digests can bring new content under the same manifest. */
  for (guint i = 0; i < ledger->release->files->len; i++)
    if (slw_state_is_damage (self->installed->states[i]))
      return SLW_VERDICT_REPAIR;

  return SLW_VERDICT_UPDATE;
}

static gboolean
is_unattended (const SlwTransaction *self, SlwVerdict verdict)
{
  if (self->intent == SLW_INTENT_VERIFY || self->plan->sources->len > 0)
    return FALSE;
  if (verdict == SLW_VERDICT_UP_TO_DATE)
    return slw_transaction_changes_folder (self)
           || slw_transaction_changes_ledger (self) != SLW_LEDGER_SAME
           || (self->offer != NULL && g_hash_table_size (self->scan->stage_entries) > 0);

  /* With no ledger, files in the bundled copy's way may be newer than it. */
  return self->intent == SLW_INTENT_LOCAL && self->target != self->ledger->release
         && (self->installed != NULL || self->plan->files_displaced == 0);
}

static void
add_plan (const SlwTransaction *self, SlwSummary *summary)
{
  const SlwPlan *plan = self->plan;
  SlwTotals totals = slw_plan_total (self->scan, self->target, plan->sources);

  summary->verdict = give_verdict (self);
  summary->unattended = is_unattended (self, summary->verdict);
  summary->version = g_strdup (self->target->version);
  summary->foreign_files = self->scan->foreign_files;
  summary->files = plan->files;
  summary->files_removed = plan->files_removed;
  summary->download_bytes = totals.cost - totals.held;
  summary->resumed_bytes = plan->saved_bytes + totals.held;
  summary->downloads = plan->sources->len > 0;
  summary->estimated = totals.estimated;
  summary->measurable = totals.estimated && !self->measured && self->offer != NULL;
  summary->space_needed = plan->files > 0 ? totals.space : 0;
}

SlwSummary *
slw_transaction_summarize (const SlwTransaction *self)
{
  const SlwRelease *installed = self->ledger->release;
  SlwSummary *summary = slw_summary_new ();

  summary->notice = g_strdup (self->notice);
  summary->installed = installed != NULL;
  summary->installed_version = installed != NULL ? g_strdup (installed->version) : NULL;
  summary->below_minimum = self->ledger->below_minimum;
  summary->space_free = slw_preflight_free_space (self->path);
  slw_choice_copy (&summary->choice, &self->choice);

  if (self->offer != NULL)
    {
      summary->channel = g_strdup (self->offer->channel);
      replace_list (&summary->channels, g_strdupv (self->offer->channels));
      replace_list (&summary->versions, g_strdupv (self->offer->versions));
    }

  if (self->target == NULL)
    return summary;

  add_plan (self, summary);
  list_damage (self, summary);
  list_components (self, summary);
  add_notes (summary, self->target, installed);
  if (summary->notes->len == 0)
    add_notes (summary, self->target, NULL);

  return summary;
}
