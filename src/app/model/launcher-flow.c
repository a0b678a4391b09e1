/* What follows each step of a transaction. */
#include "app/model/advice.h"
#include "app/model/launcher-private.h"
#include "core/error.h"

#include <glib/gi18n-lib.h>

/* Under two seconds, counting the time that the window takes to appear. */
#define OVERDUE_MILLISECONDS 1500
#define FIRST_RETRY_SECONDS 2
#define LAST_RETRY_SECONDS 60

void
slw_launcher_enter (SlwLauncher *self, SlwState state)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  self->situation.state = state;
  self->situation.resuming = FALSE;
}

void
slw_launcher_begin (SlwLauncher *self, SlwIntent intent)
{
  SlwSituation *situation = &self->situation;
  SlwTransaction *transaction = slw_transaction_new (situation->game, situation->dir, intent);

  situation->intent = intent;
  slw_transaction_set_throttle (transaction, self->throttle);
  slw_transaction_hold_to_summary (transaction);
  if (intent == SLW_INTENT_UPDATE)
    slw_transaction_choose (transaction, self->chosen, &self->choice);
  slw_worker_prepare (self->worker, transaction);
}

static void
on_overdue (gpointer data)
{
  SlwLauncher *self = data;

  self->timer = 0;
  self->situation.overdue = TRUE;
  slw_launcher_refresh (self);
}

static void
check_with (SlwLauncher *self, SlwIntent intent)
{
  self->situation.agreed = FALSE;
  self->situation.overdue = FALSE;
  slw_launcher_enter (self, SLW_STATE_CHECKING);
  slw_launcher_reset_progress (self, (SlwSample){ .phase = SLW_PHASE_CHECKING });
  self->timer = g_timeout_add_once (OVERDUE_MILLISECONDS, on_overdue, self);
  slw_launcher_begin (self, intent);
}

void
slw_launcher_check (SlwLauncher *self)
{
  check_with (self, SLW_INTENT_LOCAL);
}

void
slw_launcher_hold (SlwLauncher *self, SlwState state)
{
  slw_launcher_sample_progress (self);
  slw_launcher_enter (self, state);
  slw_worker_run (self->worker, SLW_STEP_STOP);
}

void
slw_launcher_allow_metered (SlwLauncher *self)
{
  gboolean estimated = slw_situation_get_summary (&self->situation)->estimated;

  self->metered_allowance =
      estimated ? G_MAXUINT64 : MAX (slw_situation_get_download_size (&self->situation), 1);
}

gboolean
slw_launcher_must_wait_for_unmetered (SlwLauncher *self)
{
  const SlwSituation *situation = &self->situation;

  if (!situation->agreed || !situation->metered
      || !slw_situation_get_summary (situation)->downloads)
    return FALSE;

  return self->metered_allowance == 0
         || slw_size_exceeds (slw_situation_get_download_size (situation), self->metered_allowance);
}

void
slw_launcher_resume (SlwLauncher *self)
{
  if (slw_launcher_must_wait_for_unmetered (self))
    {
      slw_launcher_hold (self, SLW_STATE_WAITING_FOR_UNMETERED);
      return;
    }

  slw_launcher_enter (self, SLW_STATE_STAGING);
  self->situation.resuming = TRUE;
  slw_launcher_begin (self, self->situation.intent);
}

void
slw_launcher_stage (SlwLauncher *self)
{
  const SlwSummary *summary = slw_situation_get_summary (&self->situation);

  if (slw_launcher_must_wait_for_unmetered (self))
    {
      slw_launcher_hold (self, SLW_STATE_WAITING_FOR_UNMETERED);
      return;
    }

  /* Bringing the ledger up to date is over before anyone could read about it. */
  if (self->situation.agreed || summary->files > 0 || summary->files_removed > 0)
    slw_launcher_enter (self, SLW_STATE_STAGING);
  slw_worker_run (self->worker, SLW_STEP_STAGE);
}

/* The result of a repair or a crash stays on show, unless a check finds something to offer. */
static void
rest (SlwLauncher *self, SlwState state)
{
  SlwSituation *situation = &self->situation;
  gboolean showing_result =
      situation->state == SLW_STATE_REPAIRED || situation->state == SLW_STATE_CRASHED;

  if (state == SLW_STATE_FAILED || !showing_result || situation->below_minimum)
    slw_launcher_enter (self, state);
  slw_worker_run (self->worker, SLW_STEP_STOP);

  if (self->play_when_ready && situation->state == SLW_STATE_READY && !situation->playing)
    slw_launcher_play (self);
  if (!situation->agreed)
    self->play_when_ready = FALSE;
}

static void
prompt (SlwLauncher *self, SlwStep after)
{
  const SlwSummary *summary = slw_situation_get_summary (&self->situation);

  if (summary->measurable)
    slw_worker_run (self->worker, SLW_STEP_MEASURE);
  if (summary->measurable && after == SLW_STEP_PREPARE)
    return;

  slw_launcher_enter (self, summary->verdict == SLW_VERDICT_REPAIR ? SLW_STATE_DAMAGED
                                                                   : SLW_STATE_OFFERED);
}

static void
ask_again (SlwLauncher *self)
{
  self->situation.agreed = FALSE;
  slw_launcher_enter (self, SLW_STATE_CHECKING);
  slw_launcher_reset_progress (self, (SlwSample){ .phase = SLW_PHASE_CHECKING });
  prompt (self, SLW_STEP_PREPARE);
}

static void
on_prepared (SlwLauncher *self)
{
  SlwSituation *situation = &self->situation;
  const SlwSummary *summary = slw_situation_get_summary (situation);
  gboolean asked_for = situation->intent == SLW_INTENT_UNINSTALL
                       || (situation->intent == SLW_INTENT_REPAIR && !summary->downloads);

  if (situation->agreed && slw_situation_exceeds_terms (situation))
    ask_again (self);
  else if (summary->unattended || situation->agreed || asked_for)
    slw_launcher_stage (self);
  else if (situation->intent == SLW_INTENT_LOCAL)
    slw_launcher_begin (self, SLW_INTENT_UPDATE);
  else if (summary->verdict == SLW_VERDICT_UP_TO_DATE)
    rest (self, SLW_STATE_READY);
  else
    prompt (self, SLW_STEP_PREPARE);
}

static void
on_staged (SlwLauncher *self)
{
  if (self->situation.state == SLW_STATE_STAGING)
    {
      slw_launcher_enter (self, SLW_STATE_COMMITTING);
      slw_launcher_reset_progress (self, (SlwSample){ .phase = SLW_PHASE_FINISHING });
    }
  slw_worker_run (self->worker, SLW_STEP_COMMIT);
}

static void
on_committed (SlwLauncher *self, const SlwOutcome *outcome)
{
  SlwSituation *situation = &self->situation;
  gboolean agreed = situation->agreed;
  gboolean repair =
      situation->intent == SLW_INTENT_REPAIR
      || (agreed && slw_situation_get_summary (situation)->verdict == SLW_VERDICT_REPAIR);

  slw_situation_note_outcome (situation, outcome, repair);
  situation->agreed = FALSE;
  if (situation->intent == SLW_INTENT_UPDATE || situation->intent == SLW_INTENT_UNINSTALL)
    self->chosen = 0;

  if (situation->intent == SLW_INTENT_UNINSTALL)
    rest (self, SLW_STATE_UNINSTALLED);
  else if (situation->intent == SLW_INTENT_LOCAL)
    check_with (self, SLW_INTENT_UPDATE);
  else if (repair)
    {
      slw_launcher_announce (self, _("Repair finished"), situation->repair_result);
      slw_launcher_enter (self, SLW_STATE_REPAIRED);
      /* Repair keeps to the installed release, and an update may be the real cure. */
      slw_launcher_begin (self, SLW_INTENT_UPDATE);
    }
  else
    {
      if (agreed)
        slw_launcher_announce (self, _("Download finished"), _("The game is ready to play."));
      rest (self, SLW_STATE_READY);
    }
}

static void
on_retry_due (gpointer data)
{
  SlwLauncher *self = data;

  /* The window goes on saying that it waits, until the server has answered. */
  self->timer = 0;
  slw_launcher_begin (self, self->situation.intent);
  slw_launcher_refresh (self);
}

static void
wait_for_network (SlwLauncher *self)
{
  slw_launcher_hold (self, SLW_STATE_WAITING_FOR_NETWORK);
  self->retry_seconds = CLAMP (self->retry_seconds * 2, FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS);
  self->timer = g_timeout_add_once (self->retry_seconds * 1000, on_retry_due, self);
}

static void
on_failed (SlwLauncher *self, SlwStepResult *result)
{
  SlwSituation *situation = &self->situation;

  g_clear_error (&situation->error);
  situation->error = g_steal_pointer (&result->error);
  g_strfreev (situation->failed_files);
  situation->failed_files = g_steal_pointer (&result->failed_files);

  if (situation->agreed && g_error_matches (situation->error, SLW_ERROR, SLW_ERROR_NETWORK))
    wait_for_network (self);
  else if (situation->intent == SLW_INTENT_LOCAL && result->step != SLW_STEP_PREPARE
           && situation->installed)
    check_with (self, SLW_INTENT_UPDATE);
  else if (situation->intent == SLW_INTENT_UPDATE && !situation->agreed && situation->installed)
    rest (self, SLW_STATE_OFFLINE);
  else
    {
      if (situation->state != SLW_STATE_CHECKING)
        slw_launcher_announce (self, slw_failure_describe (situation),
                               slw_advice_for_error (situation->error).cause);
      rest (self, SLW_STATE_FAILED);
    }
}

/* The next summary shows whether what the player agreed to still holds. */
static void
start_over (SlwLauncher *self)
{
  if (self->situation.agreed)
    slw_launcher_resume (self);
  else
    slw_launcher_check (self);
}

void
slw_launcher_take_result (gpointer data, SlwStepResult *result)
{
  SlwLauncher *self = data;

  if (result->summary != NULL)
    slw_situation_take_summary (&self->situation, g_steal_pointer (&result->summary));
  if (result->outcome != NULL)
    slw_situation_note_set_aside (&self->situation, result->outcome);

  if (g_error_matches (result->error, SLW_ERROR, SLW_ERROR_SUPERSEDED))
    start_over (self);
  else if (result->error != NULL)
    on_failed (self, result);
  else if (result->step == SLW_STEP_PREPARE)
    on_prepared (self);
  else if (result->step == SLW_STEP_MEASURE)
    prompt (self, SLW_STEP_MEASURE);
  else if (result->step == SLW_STEP_STAGE)
    on_staged (self);
  else if (result->step == SLW_STEP_COMMIT)
    on_committed (self, result->outcome);
  slw_launcher_refresh (self);
}
