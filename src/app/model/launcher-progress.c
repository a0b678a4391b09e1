/* Samples the running transaction's counter, and only then: an idle launcher has no timer. */
#include "app/model/launcher-private.h"

#define SAMPLE_MILLISECONDS 200

void
slw_launcher_reset_progress (SlwLauncher *self, SlwSample start)
{
  slw_meter_free (self->meter);
  self->meter = slw_meter_new ();
  self->situation.reading = slw_meter_update (self->meter, &start, g_get_monotonic_time ());
}

void
slw_launcher_sample_progress (SlwLauncher *self)
{
  SlwSituation *situation = &self->situation;
  SlwProgress *progress = slw_worker_get_progress (self->worker);
  SlwSample sample;

  if (progress == NULL)
    return;
  sample = slw_progress_sample (progress);

  /* One meter sees a download through all its transactions, so that the bar never goes back. What
   * each does before it fetches is left out. */
  if (situation->agreed && sample.phase <= SLW_PHASE_VERIFYING)
    return;
  if (situation->state == SLW_STATE_COMMITTING && sample.phase < SLW_PHASE_WAITING_FOR_GAME)
    return;

  if (sample.done > situation->reading.sample.done)
    self->retry_seconds = 0;
  situation->reading = slw_meter_update (self->meter, &sample, g_get_monotonic_time ());
}

static gboolean
on_sample_due (gpointer data)
{
  SlwLauncher *self = data;

  slw_launcher_sample_progress (self);
  /* A download grows when its patches turn out to be of no use. */
  if (self->situation.state == SLW_STATE_STAGING && slw_launcher_must_wait_for_unmetered (self))
    slw_launcher_hold (self, SLW_STATE_WAITING_FOR_UNMETERED);
  slw_launcher_refresh (self);
  return G_SOURCE_CONTINUE;
}

void
slw_launcher_watch_progress (SlwLauncher *self)
{
  SlwState state = self->situation.state;
  gboolean wanted = slw_worker_is_busy (self->worker)
                    && (state == SLW_STATE_CHECKING || state == SLW_STATE_VERIFYING
                        || state == SLW_STATE_STAGING || state == SLW_STATE_COMMITTING);

  if (!wanted)
    g_clear_handle_id (&self->sampler, g_source_remove);
  else if (self->sampler == 0)
    self->sampler = g_timeout_add (SAMPLE_MILLISECONDS, on_sample_due, self);
}

double
slw_launcher_ease (SlwLauncher *self, gint64 now)
{
  return slw_meter_ease (self->meter, now);
}
