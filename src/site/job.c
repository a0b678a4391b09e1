/* A job's life in its batch: attempts, and what follows each. */
#include "site/batch.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "net/address.h"

/* A server that asks for a longer wait has failed, as far as a player is concerned. */
#define MAX_RETRY_AFTER 120

#define MAX_BACKLOG (4 * 1024 * 1024)

/* Every job weighs something, which bounds their number. */
#define JOB_WEIGHT (16 * 1024)

static SlwMirror *
get_mirror (SlwJob *job)
{
  return slw_site_mirror (job->batch->site, job->retry.mirror);
}

static GUri *
locate (SlwJob *job, GError **error)
{
  GUri *feed = get_mirror (job)->feed;

  return job->address != NULL ? slw_address_resolve (feed, job->address, error) : g_uri_ref (feed);
}

char *
slw_job_describe (SlwJob *job)
{
  g_autoptr (GUri) uri = locate (job, NULL);

  return slw_address_describe (uri != NULL ? uri : get_mirror (job)->feed);
}

void
slw_job_reject (SlwJob *job)
{
  g_autofree char *shown = slw_job_describe (job);

  g_clear_error (&job->error);
  if (job->is_html)
    slw_fail (&job->error, SLW_ERROR_WEB_PAGE,
              _("A web page came back in place of %s. The network may need you to sign in."),
              shown);
  else
    slw_fail (&job->error, SLW_ERROR_CORRUPT,
              _("The copy of %s is damaged, cut short or out of date."), shown);
}

static void
finish (SlwJob *job, const GError *failure)
{
  SlwRetry retry = job->retry;

  job->batch->load -= job->weight + JOB_WEIGHT;
  g_queue_unlink (&job->batch->jobs, &job->link);
  g_clear_error (&job->error);
  job->class->finish (job, failure);
  slw_retry_clear (&retry);
}

static void
succeed (SlwJob *job)
{
  SlwBatch *batch = job->batch;

  if (job->retry.moves > 0)
    batch->site->mirror = job->retry.mirror;
  batch->unreachable = FALSE;
  /* A job that was refused must not meet the same crowd again. */
  if (g_queue_is_empty (&batch->waiting))
    slw_window_note_success (&batch->window);
  finish (job, NULL);
}

static void
give_up (SlwJob *job)
{
  SlwBatch *batch = job->batch;
  const GError *failure = job->retry.error;

  /* The rest would only fail the same way, one by one. */
  batch->unreachable |=
      slw_error_is_outage (failure) || g_error_matches (failure, SLW_ERROR, SLW_ERROR_TLS)
      || (!batch->thorough && g_error_matches (failure, SLW_ERROR, SLW_ERROR_WEB_PAGE));
  if (batch->error == NULL)
    batch->error = g_error_copy (failure);
  finish (job, failure);
}

static int
compare_readiness (gconstpointer a, gconstpointer b, gpointer data)
{
  return ((const SlwJob *) a)->ready_at <= ((const SlwJob *) b)->ready_at ? -1 : 1;
}

static gboolean
is_closed_for_long (const SlwMirror *mirror)
{
  return mirror->not_before > g_get_monotonic_time () + MAX_RETRY_AFTER * G_TIME_SPAN_SECOND;
}

static void
wait_for (SlwJob *job, gint64 delay)
{
  const SlwMirror *mirror = get_mirror (job);

  job->ready_at = g_get_monotonic_time () + delay;
  if (!is_closed_for_long (mirror))
    job->ready_at = MAX (job->ready_at, mirror->not_before);
  g_queue_insert_sorted (&job->batch->waiting, job, compare_readiness, NULL);
}

static void
retry (SlwJob *job)
{
  g_autoptr (GError) error = g_steal_pointer (&job->error);
  gboolean made_progress = job->gain >= (job->stalled ? SLW_REAL_PROGRESS : 1);
  gint64 delay;

  for (guint i = 0; i < job->retry.n_mirrors; i++)
    if (is_closed_for_long (slw_site_mirror (job->batch->site, i)))
      job->retry.refused |= 1U << i;

  delay = slw_retry_after (&job->retry, error, made_progress);
  if (delay < 0 || (job->retry.error != NULL && is_closed_for_long (get_mirror (job))))
    {
      give_up (job);
      return;
    }

  g_debug ("Trying again: %s", error->message);
  /* The label may be that of a file which is meant to stay compressed, or the reverse. */
  if (job->gzipped && !job->unverified && g_error_matches (error, SLW_ERROR, SLW_ERROR_CORRUPT))
    job->keep_encoding = !job->keep_encoding;
  wait_for (job, delay);
}

static void
settle_if_idle (SlwJob *job)
{
  SlwJobState state;

  if (job->transfer != NULL || job->n_work > 0)
    return;
  if (job->batch->stopping)
    {
      finish (job, NULL);
      return;
    }

  state = job->class->settle (job);
  if (state == SLW_JOB_DONE)
    succeed (job);
  else if (state == SLW_JOB_ASK && job->error != NULL)
    retry (job);
  else if (state == SLW_JOB_ASK)
    wait_for (job, 0);
}

static gboolean
replied (const SlwReply *reply, gpointer data)
{
  SlwJob *job = data;
  gboolean undecodable = reply->partial && reply->gzipped && !job->keep_encoding;
  g_autofree char *shown = NULL;

  job->gzipped = reply->gzipped;
  job->is_html = reply->is_html;
  if (!undecodable && reply->offset <= job->asked_offset)
    return job->class->replied (job, reply);

  shown = slw_job_describe (job);
  job->whole = TRUE;
  return slw_fail (&job->error, SLW_ERROR_SERVER, _("The server sent the wrong part of %s."),
                   shown);
}

static gboolean
received (const guint8 *bytes, gsize size, gpointer data)
{
  SlwJob *job = data;

  slw_window_count (&job->batch->window, size, g_get_monotonic_time ());
  return job->class->received (job, bytes, size);
}

static void
drop_transfer (SlwJob *job)
{
  g_clear_pointer (&job->transfer, slw_transfer_free);
  job->batch->n_transfers--;
}

static void
ended (const SlwEnding *ending, gpointer data)
{
  SlwJob *job = data;
  SlwMirror *mirror = get_mirror (job);

  if (slw_status_is_busy (ending->status))
    slw_window_note_busy (&job->batch->window, job->batch->n_transfers);
  if (ending->retry_after > 0)
    mirror->not_before = MAX (mirror->not_before,
                              g_get_monotonic_time () + ending->retry_after * G_TIME_SPAN_SECOND);

  job->status = ending->status;
  job->stalled = ending->stalled;
  if (ending->error != NULL)
    g_propagate_error (&job->error, ending->error);
  drop_transfer (job);
  settle_if_idle (job);
}

static void
apply_pause (SlwJob *job)
{
  if (job->transfer != NULL)
    slw_transfer_set_paused (job->transfer, job->paused || job->batch->congested);
}

static void
start_transfer (SlwJob *job, GUri *uri)
{
  static const SlwTransferFuncs funcs = { replied, received, ended };
  const SlwSite *site = job->batch->site;
  g_autoptr (GUri) unseen = job->retry.new_query ? slw_address_past_caches (uri) : NULL;
  SlwRequest request = {
    .uri = unseen != NULL ? unseen : uri,
    .cautious = job->asked_before,
    .fresh = job->retry.error != NULL,
    .keep_encoding = job->keep_encoding,
    .needs_protection = !slw_site_is_signed (site) && !site->game->allow_insecure,
  };

  job->class->ask (job, &request);
  if (job->whole)
    {
      request.offset = request.length = 0;
      request.may_shorten = FALSE;
    }
  job->asked_offset = request.offset;
  job->asked_before = TRUE;
  job->transfer = slw_transfer_start (job->batch->line, &request, &funcs, job);
  job->batch->n_transfers++;
  job->paused = FALSE;
  apply_pause (job);
}

void
slw_job_ask (SlwJob *job)
{
  g_autoptr (GUri) uri = locate (job, &job->error);

  job->gain = 0;
  job->status = 0;
  job->gzipped = job->is_html = job->stalled = FALSE;
  if (uri != NULL)
    start_transfer (job, uri);
  else
    settle_if_idle (job);
}

static gboolean
is_gzip_name (const char *address)
{
  return address != NULL
         && (g_str_has_suffix (address, ".gz") || g_str_has_suffix (address, ".tgz")
             || g_str_has_suffix (address, ".svgz") || g_str_has_suffix (address, ".unityweb"));
}

void
slw_job_begin (SlwJob *job, SlwBatch *batch)
{
  job->batch = batch;
  job->retry.n_mirrors = batch->site->mirrors->len;
  job->retry.mirror = batch->site->mirror;
  job->keep_encoding = is_gzip_name (job->address);
  job->link.data = job;
  g_queue_push_tail_link (&batch->jobs, &job->link);
  batch->load += job->weight + JOB_WEIGHT;
  settle_if_idle (job);
}

void
slw_job_stop (SlwJob *job)
{
  if (job->transfer != NULL)
    drop_transfer (job);
  settle_if_idle (job);
}

/* While the workers are behind, bytes are better left with the network. */
static void
add_backlog (SlwBatch *batch, gint64 bytes)
{
  batch->backlog += (guint64) bytes;
  if (batch->congested == (batch->backlog >= MAX_BACKLOG))
    return;

  batch->congested = !batch->congested;
  for (const GList *link = batch->jobs.head; link != NULL; link = link->next)
    apply_pause (link->data);
}

void
slw_job_add_work (SlwJob *job, SlwWork *work)
{
  work->owner = job;
  job->n_work++;
  add_backlog (job->batch, (gint64) work->held);
  slw_workers_add (job->batch->workers, work);
}

void
slw_job_collect (SlwWork *work)
{
  SlwJob *job = work->owner;

  job->n_work--;
  add_backlog (job->batch, -(gint64) work->held);
  work->done (work);
  settle_if_idle (job);
}

void
slw_job_set_weight (SlwJob *job, guint64 weight)
{
  job->batch->load += weight - job->weight;
  job->weight = weight;
}

void
slw_job_set_paused (SlwJob *job, gboolean paused)
{
  job->paused = paused;
  apply_pause (job);
}
