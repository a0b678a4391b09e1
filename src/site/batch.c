#include "site/batch.h"

#include "net/alarm.h"

static gboolean
has_free_request (SlwBatch *batch)
{
  guint capacity = slw_client_get_capacity (batch->site->client);

  return batch->n_transfers < slw_window_get_requests (&batch->window, capacity);
}

static gboolean
has_room (SlwBatch *batch)
{
  gboolean throttled = slw_throttle_is_limited (batch->site->throttle);

  return !batch->unreachable && batch->load < slw_window_get_bytes (&batch->window, throttled);
}

/* Starts what may start. Returns when to look again, or -1 if an event will tell. */
static gint64
launch (SlwBatch *batch)
{
  while (has_free_request (batch))
    {
      const SlwJob *first = g_queue_peek_head (&batch->waiting);
      SlwJob *job;

      if (first != NULL && first->ready_at <= g_get_monotonic_time ())
        {
          slw_job_ask (g_queue_pop_head (&batch->waiting));
          continue;
        }

      job = has_room (batch) ? batch->next (batch) : NULL;
      if (job == NULL)
        return first != NULL ? first->ready_at : -1;
      slw_job_begin (job, batch);
    }
  return -1;
}

static gboolean
must_stop (SlwBatch *batch)
{
  return g_cancellable_is_cancelled (batch->cancellable)
         || slw_workers_get_error (batch->workers) != NULL
         || (batch->deadline > 0 && g_get_monotonic_time () >= batch->deadline);
}

/* Work that was added still runs, so that what has arrived is kept. */
static void
stop (SlwBatch *batch)
{
  GList *link = batch->jobs.head;

  batch->stopping = TRUE;
  g_queue_clear (&batch->waiting);
  while (link != NULL)
    {
      SlwJob *job = link->data;

      link = link->next;
      slw_job_stop (job);
    }
}

static void
run (SlwBatch *batch, GMainContext *context)
{
  g_autoptr (SlwAlarm) alarm = slw_alarm_new (NULL, NULL);

  for (;;)
    {
      gint64 next_look = -1;
      SlwWork *work;

      while ((work = slw_workers_collect (batch->workers)) != NULL)
        {
          /* Work that failed or was skipped must not pass for done. */
          batch->stopping |= slw_workers_get_error (batch->workers) != NULL;
          slw_job_collect (work);
        }

      if (batch->stopping || must_stop (batch))
        stop (batch);
      else
        next_look = launch (batch);
      if (g_queue_is_empty (&batch->jobs))
        return;

      if (batch->deadline > 0 && !batch->stopping)
        next_look = next_look < 0 ? batch->deadline : MIN (next_look, batch->deadline);
      g_source_set_ready_time (alarm, next_look);
      g_main_context_iteration (context, TRUE);
    }
}

static void
wake (GCancellable *cancellable, gpointer context)
{
  g_main_context_wakeup (context);
}

gboolean
slw_batch_run (SlwBatch *batch, GError **error)
{
  SlwSite *site = batch->site;
  GMainContext *context = slw_client_enter (site->client);
  g_autoptr (GError) failure = NULL;
  gulong handler = 0;

  if (batch->cancellable != NULL)
    handler = g_cancellable_connect (batch->cancellable, G_CALLBACK (wake), context, NULL);
  batch->line = slw_line_new (site->client, site->throttle);
  batch->workers = slw_workers_new (context);

  run (batch, context);

  failure = g_steal_pointer (&batch->error);
  if (slw_workers_get_error (batch->workers) != NULL)
    {
      g_clear_error (&failure);
      failure = g_error_copy (slw_workers_get_error (batch->workers));
    }
  slw_workers_free (batch->workers);
  slw_line_free (batch->line);
  g_cancellable_disconnect (batch->cancellable, handler);
  slw_client_leave (site->client);

  if (g_cancellable_set_error_if_cancelled (batch->cancellable, error))
    return FALSE;
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}
