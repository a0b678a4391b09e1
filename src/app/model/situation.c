#include "app/model/situation.h"

void
slw_situation_forget_results (SlwSituation *situation)
{
  g_clear_pointer (&situation->repair_result, g_free);
  g_clear_pointer (&situation->repaired, g_strfreev);
  g_clear_pointer (&situation->set_aside_dir, g_free);
  g_clear_pointer (&situation->set_aside, g_strfreev);
  g_clear_error (&situation->crash);
  g_clear_pointer (&situation->crash_log, g_free);
}

void
slw_situation_clear (SlwSituation *situation)
{
  slw_situation_forget_results (situation);
  for (gsize i = 0; i < G_N_ELEMENTS (situation->summaries); i++)
    g_clear_pointer (&situation->summaries[i], slw_summary_free);
  g_clear_pointer (&situation->game, slw_game_unref);
  g_clear_pointer (&situation->dir, g_free);
  g_clear_pointer (&situation->version, g_free);
  g_clear_pointer (&situation->terms.version, g_free);
  g_clear_pointer (&situation->damaged, g_strfreev);
  g_clear_pointer (&situation->notes, g_ptr_array_unref);
  g_clear_pointer (&situation->failed_files, g_strfreev);
  g_clear_error (&situation->error);
}

static void
set_install (SlwSituation *situation, gboolean installed, const char *version, GStrv damaged)
{
  situation->installed = installed;
  g_free (situation->version);
  situation->version = g_strdup (version);
  g_strfreev (situation->damaged);
  situation->damaged = g_strdupv (damaged);
}

static gboolean
notes_equal (const GPtrArray *a, const GPtrArray *b)
{
  if (a == NULL || a->len != b->len)
    return FALSE;

  for (guint i = 0; i < a->len; i++)
    {
      const SlwSummaryNote *x = a->pdata[i];
      const SlwSummaryNote *y = b->pdata[i];

      if (g_strcmp0 (x->version, y->version) != 0 || !g_str_equal (x->text, y->text))
        return FALSE;
    }
  return TRUE;
}

void
slw_situation_take_summary (SlwSituation *situation, SlwSummary *summary)
{
  g_clear_pointer (&situation->summaries[situation->intent], slw_summary_free);
  situation->summaries[situation->intent] = summary;

  if (situation->intent == SLW_INTENT_UNINSTALL)
    return;

  set_install (situation, summary->installed, summary->installed_version, summary->damaged);
  situation->below_minimum = summary->below_minimum;

  /* The same notes stay the same array, so that the window keeps the reader's place. */
  if ((summary->notes->len > 0 || summary->verdict == SLW_VERDICT_UPDATE)
      && !notes_equal (situation->notes, summary->notes))
    {
      g_clear_pointer (&situation->notes, g_ptr_array_unref);
      situation->notes = g_ptr_array_ref (summary->notes);
    }
}

void
slw_situation_note_outcome (SlwSituation *situation, const SlwOutcome *outcome, gboolean repaired)
{
  const SlwSummary *summary = slw_situation_get_summary (situation);

  set_install (situation, situation->intent != SLW_INTENT_UNINSTALL, outcome->version, NULL);
  if (summary->verdict == SLW_VERDICT_UPDATE || !situation->installed)
    situation->below_minimum = FALSE;

  if (!repaired)
    return;

  g_free (situation->repair_result);
  situation->repair_result = slw_outcome_describe_repair (outcome, summary);
  g_strfreev (situation->repaired);
  situation->repaired = g_strdupv (outcome->written);
  situation->foreign_files = summary->foreign_files;
}

void
slw_situation_note_set_aside (SlwSituation *situation, const SlwOutcome *outcome)
{
  if (outcome->set_aside_dir == NULL)
    return;

  g_free (situation->set_aside_dir);
  situation->set_aside_dir = g_strdup (outcome->set_aside_dir);
  g_strfreev (situation->set_aside);
  situation->set_aside = g_strdupv (outcome->set_aside);
}

void
slw_situation_agree (SlwSituation *situation)
{
  const SlwSummary *summary = slw_situation_get_summary (situation);

  g_free (situation->terms.version);
  situation->terms = (SlwTerms){
    .version = g_strdup (summary->version),
    .files = summary->files,
    .download_bytes = summary->download_bytes,
    .estimated = summary->estimated,
  };
  situation->agreed = TRUE;
}

gboolean
slw_size_exceeds (guint64 size, guint64 agreed)
{
  return size > agreed && size - agreed > agreed / 10;
}

gboolean
slw_situation_exceeds_terms (const SlwSituation *situation)
{
  const SlwSummary *summary = slw_situation_get_summary (situation);
  const SlwTerms *terms = &situation->terms;

  if (!summary->downloads)
    return FALSE;
  if (summary->estimated || terms->estimated)
    return g_strcmp0 (summary->version, terms->version) != 0 || summary->files > terms->files;
  return slw_size_exceeds (summary->download_bytes, terms->download_bytes);
}

guint64
slw_situation_get_download_size (const SlwSituation *situation)
{
  const SlwSummary *summary = slw_situation_get_summary (situation);
  const SlwSample *sample = &situation->reading.sample;

  return MAX (summary->resumed_bytes + summary->download_bytes,
              sample->phase == SLW_PHASE_DOWNLOADING ? sample->total : 0);
}

const SlwSummary *
slw_situation_get_summary (const SlwSituation *situation)
{
  return situation->summaries[situation->intent];
}

gboolean
slw_situation_is_damaged (const SlwSituation *situation)
{
  return situation->damaged != NULL && situation->damaged[0] != NULL;
}

static gboolean
is_held (const SlwSituation *situation)
{
  return situation->state == SLW_STATE_PAUSED || situation->state == SLW_STATE_WAITING_FOR_NETWORK
         || situation->state == SLW_STATE_WAITING_FOR_UNMETERED;
}

gboolean
slw_situation_is_under_way (const SlwSituation *situation)
{
  return situation->state == SLW_STATE_STAGING || situation->state == SLW_STATE_COMMITTING
         || is_held (situation);
}

static gboolean
allows_play (const SlwSituation *situation)
{
  if (!situation->installed || situation->below_minimum || situation->playing)
    return FALSE;

  switch (situation->state)
    {
    case SLW_STATE_CHECKING:
      return situation->overdue && !slw_situation_is_damaged (situation);
    case SLW_STATE_VERIFYING:
    case SLW_STATE_COMMITTING:
      return FALSE;
    default:
      return !slw_situation_is_under_way (situation)
             || (situation->agreed && !slw_situation_is_damaged (situation));
    }
}

/* Half of a first download takes up room too. */
static gboolean
has_files (const SlwSituation *situation)
{
  const SlwSummary *summary = slw_situation_get_summary (situation);

  return situation->installed || (situation->agreed && situation->reading.sample.done > 0)
         || (summary != NULL && summary->resumed_bytes > 0);
}

gboolean
slw_situation_allows (const SlwSituation *situation, SlwCommand command)
{
  SlwState state = situation->state;
  gboolean asking = state == SLW_STATE_OFFERED || state == SLW_STATE_DAMAGED;
  gboolean downloading = state == SLW_STATE_STAGING && situation->agreed;

  switch (command)
    {
    case SLW_COMMAND_PLAY:
      return allows_play (situation);
    case SLW_COMMAND_ACCEPT:
    case SLW_COMMAND_DEFER:
      return asking;
    case SLW_COMMAND_ACCEPT_METERED:
      return asking || state == SLW_STATE_WAITING_FOR_UNMETERED;
    case SLW_COMMAND_PAUSE:
      return downloading;
    case SLW_COMMAND_RESUME:
      return is_held (situation);
    case SLW_COMMAND_CANCEL:
      return downloading || is_held (situation) || state == SLW_STATE_VERIFYING;
    case SLW_COMMAND_RETRY:
      return state == SLW_STATE_FAILED || state == SLW_STATE_OFFLINE
             || state == SLW_STATE_UNINSTALLED;
    case SLW_COMMAND_REPAIR:
      return situation->installed;
    case SLW_COMMAND_UNINSTALL:
      return has_files (situation) && !situation->playing && state != SLW_STATE_COMMITTING;
    }
  g_return_val_if_reached (FALSE);
}

const char *
slw_command_get_action (SlwCommand command)
{
  static const char *const actions[SLW_N_COMMANDS] = {
    [SLW_COMMAND_PLAY] = "launcher.play",
    [SLW_COMMAND_ACCEPT] = "launcher.accept",
    [SLW_COMMAND_ACCEPT_METERED] = "launcher.accept-metered",
    [SLW_COMMAND_DEFER] = "launcher.defer",
    [SLW_COMMAND_PAUSE] = "launcher.pause",
    [SLW_COMMAND_RESUME] = "launcher.resume",
    [SLW_COMMAND_CANCEL] = "launcher.cancel",
    [SLW_COMMAND_RETRY] = "launcher.retry",
    [SLW_COMMAND_REPAIR] = "launcher.repair",
    [SLW_COMMAND_UNINSTALL] = "launcher.uninstall",
  };

  return actions[command];
}
