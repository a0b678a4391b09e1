/* What follows each thing that the player or the network does. */
#include "app/model/launcher-private.h"
#include "core/error.h"

static void
agree (SlwLauncher *self, SlwCommand command)
{
  SlwSituation *situation = &self->situation;
  const SlwSummary *summary = slw_situation_get_summary (situation);

  slw_situation_forget_results (situation);
  slw_situation_agree (situation);
  self->metered_allowance = 0;
  self->retry_seconds = 0;
  /* Download Later promises no game afterwards. */
  self->play_when_ready =
      command != SLW_COMMAND_DEFER && situation->state == SLW_STATE_OFFERED && !situation->playing;

  slw_launcher_reset_progress (
      self, (SlwSample){
                .phase = summary->downloads ? SLW_PHASE_DOWNLOADING : SLW_PHASE_COPYING,
                .done = summary->resumed_bytes,
                .total = summary->resumed_bytes + summary->download_bytes,
                .files_total = summary->files,
                .estimated = summary->estimated,
            });
  if (command == SLW_COMMAND_ACCEPT_METERED)
    slw_launcher_allow_metered (self);
  slw_launcher_stage (self);
}

static void
start_over (SlwLauncher *self, SlwIntent intent)
{
  SlwSituation *situation = &self->situation;

  self->play_when_ready = FALSE;
  slw_situation_forget_results (situation);
  if (intent != SLW_INTENT_REPAIR && intent != SLW_INTENT_UNINSTALL)
    {
      slw_launcher_check (self);
      return;
    }

  situation->agreed = FALSE;
  slw_launcher_enter (self, intent == SLW_INTENT_REPAIR ? SLW_STATE_VERIFYING : SLW_STATE_STAGING);
  slw_launcher_reset_progress (self, (SlwSample){ .phase = SLW_PHASE_VERIFYING });
  slw_launcher_begin (self, intent);
}

static void
retry (SlwLauncher *self)
{
  SlwSituation *situation = &self->situation;

  if (situation->agreed)
    slw_launcher_resume (self);
  else
    start_over (self, situation->state == SLW_STATE_FAILED ? situation->intent : SLW_INTENT_LOCAL);
}

void
slw_launcher_run (SlwLauncher *self, SlwCommand command)
{
  switch (command)
    {
    case SLW_COMMAND_PLAY:
      slw_launcher_play (self);
      break;
    case SLW_COMMAND_ACCEPT:
    case SLW_COMMAND_ACCEPT_METERED:
    case SLW_COMMAND_DEFER:
      if (self->situation.state != SLW_STATE_WAITING_FOR_UNMETERED)
        {
          agree (self, command);
          break;
        }
      slw_launcher_allow_metered (self);
      slw_launcher_resume (self);
      break;
    case SLW_COMMAND_PAUSE:
      slw_launcher_hold (self, SLW_STATE_PAUSED);
      break;
    case SLW_COMMAND_RESUME:
      slw_launcher_resume (self);
      break;
    case SLW_COMMAND_CANCEL:
      start_over (self, SLW_INTENT_LOCAL);
      break;
    case SLW_COMMAND_RETRY:
      retry (self);
      break;
    case SLW_COMMAND_REPAIR:
      start_over (self, SLW_INTENT_REPAIR);
      break;
    case SLW_COMMAND_UNINSTALL:
      start_over (self, SLW_INTENT_UNINSTALL);
      break;
    }
  slw_launcher_refresh (self);
}

void
slw_launcher_choose (SlwLauncher *self, SlwChoose which, const SlwChoice *choice)
{
  SlwChoice merged = {
    .channel = (which & SLW_CHOOSE_CHANNEL ? choice : &self->choice)->channel,
    .version = (which & SLW_CHOOSE_VERSION ? choice : &self->choice)->version,
    .components = (which & SLW_CHOOSE_COMPONENTS ? choice : &self->choice)->components,
  };
  SlwChoice copy = { 0 };

  slw_choice_copy (&copy, &merged);
  slw_choice_clear (&self->choice);
  self->choice = copy;
  self->chosen |= which;

  start_over (self, SLW_INTENT_LOCAL);
  slw_launcher_refresh (self);
}

static gboolean
lacked_network (const SlwSituation *situation)
{
  return (situation->state == SLW_STATE_OFFLINE || situation->state == SLW_STATE_FAILED)
         && g_error_matches (situation->error, SLW_ERROR, SLW_ERROR_NETWORK);
}

void
slw_launcher_set_network (SlwLauncher *self, gboolean available, gboolean metered)
{
  SlwSituation *situation = &self->situation;
  SlwState state = situation->state;
  gboolean came_back = available && !self->network_available;

  self->network_available = available;
  situation->metered = metered;
  if (self->closed)
    return;

  if (state == SLW_STATE_STAGING || state == SLW_STATE_WAITING_FOR_NETWORK)
    {
      if (slw_launcher_must_wait_for_unmetered (self))
        slw_launcher_hold (self, SLW_STATE_WAITING_FOR_UNMETERED);
      else if (came_back && state == SLW_STATE_WAITING_FOR_NETWORK)
        slw_launcher_resume (self);
    }
  /* A metered connection that drops reads as unmetered too. */
  else if (state == SLW_STATE_WAITING_FOR_UNMETERED && available && !metered)
    {
      /* The player may be long gone. */
      self->play_when_ready = FALSE;
      slw_launcher_resume (self);
    }
  else if (came_back && lacked_network (situation))
    retry (self);
  slw_launcher_refresh (self);
}

void
slw_launcher_close (SlwLauncher *self)
{
  self->closed = TRUE;
  g_clear_handle_id (&self->timer, g_source_remove);
  slw_worker_run (self->worker, SLW_STEP_STOP);
  slw_launcher_refresh (self);
}
