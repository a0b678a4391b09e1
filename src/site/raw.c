/* The job that gets a raw source. Bytes gather in a buffer, which a worker takes over whenever it
 * is full and the last block is stored, so they reach the sink in order. */
#include "site/fetch.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "site/stream.h"

#define BLOCK_SIZE (256 * 1024)
#define MAX_BUFFER (2 * BLOCK_SIZE)
/* What a source of unknown size counts for in the window. */
#define UNKNOWN_WEIGHT (32 * 1024)
/* Less than this is not worth keeping for another day. */
#define MIN_KEPT (16 * 1024)
/* A body whose size neither the feed nor the server has stated is broken off at the first of these,
 * to ask for the rest as a range, whose reply has the size. Failing that, it ends at the second. */
#define DOUBTFUL_SIZE ((guint64) 16 * 1024 * 1024)
#define MAX_UNSTATED_SIZE ((guint64) 2 * 1000 * 1000 * 1000)

typedef struct
{
  SlwJob job;
  SlwFetch *fetch;
  const SlwSource *source;
  const SlwPiece *piece;
  gboolean leading;
  guint64 counted; /* for it in the progress's total */

  guint64 position; /* how many of its bytes are here */
  guint64 furthest;
  guint64 size; /* by the feed, or else by the server */
  guint64 skip; /* of the reply, which starts too early */
  char *validator;
  gboolean complete;
  gboolean doubted;
  GByteArray *buffer;

  /* A worker owns these while it has the work. */
  SlwWork work;
  SlwStream stream;
  GByteArray *block;
  guint64 held;
  gboolean checked;
  gboolean intact;
} Raw;

static gboolean
is_checkable (const Raw *raw)
{
  return slw_digest_is_checkable (&raw->piece->digest);
}

static void
set_size (Raw *raw, guint64 size)
{
  raw->size = size;
  if (size == SLW_SIZE_UNKNOWN)
    return;
  slw_progress_adjust (raw->fetch->progress, 0, (gint64) (size - raw->counted));
  raw->counted = size;
}

/* No work is out, since that ends before the next attempt starts. */
static void
restart (Raw *raw)
{
  slw_progress_adjust (raw->fetch->progress, -(gint64) raw->position, 0);
  slw_stream_reset (&raw->stream);
  g_byte_array_set_size (raw->buffer, 0);
  raw->position = 0;
  raw->size = raw->piece->size;
  raw->complete = raw->checked = FALSE;
}

static gboolean
run_resume (SlwWork *work, GError **error)
{
  Raw *raw = work->owner;

  return slw_stream_resume (&raw->stream, raw->held, raw->job.batch->cancellable, error);
}

static gboolean
run_append (SlwWork *work, GError **error)
{
  Raw *raw = work->owner;

  return slw_stream_append (&raw->stream, raw->block, error);
}

static gboolean
run_finish (SlwWork *work, GError **error)
{
  Raw *raw = work->owner;

  raw->checked = TRUE;
  return slw_stream_finish (&raw->stream, raw->block, &raw->intact, error);
}

static void
hand_over (Raw *raw, gboolean (*run) (SlwWork *, GError **))
{
  GByteArray *full = raw->buffer;

  raw->buffer = g_byte_array_set_size (raw->block, 0);
  raw->block = full;
  raw->work.run = run;
  raw->work.held = full->len;
  slw_job_add_work (&raw->job, &raw->work);
}

static void
flow (Raw *raw)
{
  if (raw->job.n_work == 0 && raw->buffer->len >= BLOCK_SIZE)
    hand_over (raw, run_append);
  slw_job_set_paused (&raw->job, raw->buffer->len >= MAX_BUFFER);
}

static void
work_done (SlwWork *work)
{
  flow (work->owner);
}

static void
ask (SlwJob *job, SlwRequest *request)
{
  Raw *raw = (Raw *) job;
  guint64 expected = raw->size != SLW_SIZE_UNKNOWN ? raw->size : raw->source->length;
  gboolean large = expected > SLW_BULK_SIZE;

  if (!is_checkable (raw))
    {
      if (raw->validator == NULL)
        restart (raw);
      request->fresh = TRUE;
      request->if_range = raw->position > 0 ? raw->validator : NULL;
    }
  request->offset = raw->position;
  request->bulk = large && expected != SLW_SIZE_UNKNOWN;
  request->may_shorten = large && raw->position == 0 && !job->asked_before;
}

static gboolean
is_of_another_file (const Raw *raw, const SlwReply *reply)
{
  guint64 stated = raw->piece->size;

  if (stated != SLW_SIZE_UNKNOWN && reply->total != SLW_SIZE_UNKNOWN && reply->total != stated)
    return TRUE;
  if (is_checkable (raw) || reply->offset == 0)
    return FALSE;
  /* It may mean the end of a copy that is stored compressed, which is not the end of the file. */
  if (reply->status == SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE
      && reply->offset != raw->source->length)
    return TRUE;
  /* Some servers honour a range and overlook its If-Range. */
  return reply->validator != NULL && g_strcmp0 (reply->validator, raw->validator) != 0;
}

static gboolean
replied (SlwJob *job, const SlwReply *reply)
{
  Raw *raw = (Raw *) job;
  guint64 stated = raw->piece->size;

  if (is_of_another_file (raw, reply))
    {
      slw_job_reject (job);
      return FALSE;
    }

  if (reply->offset == 0)
    restart (raw);
  raw->skip = raw->position - reply->offset;
  set_size (raw, stated != SLW_SIZE_UNKNOWN ? stated : reply->total);
  g_free (raw->validator);
  raw->validator = g_strdup (reply->validator);
  /* A part of a body of unknown size may not be the last. */
  raw->complete = raw->size == SLW_SIZE_UNKNOWN && !reply->partial;
  if (raw->size - raw->position > MAX_BUFFER && raw->size != SLW_SIZE_UNKNOWN)
    slw_job_set_weight (job, MAX_BUFFER);
  return TRUE;
}

static guint64
get_limit (const Raw *raw)
{
  if (raw->size != SLW_SIZE_UNKNOWN)
    return MIN (raw->size, SLW_MAX_RELEASE_SIZE);
  /* The length from HEAD may be that of an earlier version, or 0 for want of a body. */
  if (raw->source->length != SLW_SIZE_UNKNOWN && raw->source->length > 0)
    return 2 * MIN (raw->source->length, SLW_MAX_RELEASE_SIZE) + SLW_BULK_SIZE;
  return raw->doubted || raw->job.gzipped ? MAX_UNSTATED_SIZE : DOUBTFUL_SIZE;
}

static void
fail_too_long (Raw *raw)
{
  g_autofree char *shown = slw_job_describe (&raw->job);
  g_autofree char *size = g_format_size (raw->position);

  slw_fail (&raw->job.error, SLW_ERROR_TOO_LARGE, _("The reply for %s did not end after %s."),
            shown, size);
}

/* With no digest to judge by, a portal's page would be installed as the file. */
static gboolean
is_stray_page (const Raw *raw, const guint8 *bytes, gsize size)
{
  gsize first = 0;

  if (!raw->job.is_html || raw->position > 0 || is_checkable (raw)
      || strstr (raw->job.address, ".htm") != NULL)
    return FALSE;
  while (first < size && g_ascii_isspace (bytes[first]))
    first++;
  return first < size && bytes[first] == '<';
}

static gboolean
received (SlwJob *job, const guint8 *bytes, gsize size)
{
  Raw *raw = (Raw *) job;
  gsize skipped = MIN (raw->skip, size);
  guint64 limit = MAX (get_limit (raw), raw->position);
  gsize taken = MIN (size - skipped, limit - raw->position);

  if (is_stray_page (raw, bytes, size))
    {
      slw_job_reject (job);
      return FALSE;
    }

  raw->skip -= skipped;
  g_byte_array_append (raw->buffer, bytes + skipped, (guint) taken);
  raw->position += taken;
  slw_progress_advance (raw->fetch->progress, taken);
  if (raw->position > raw->furthest)
    {
      job->gain += raw->position - raw->furthest;
      raw->furthest = raw->position;
    }
  flow (raw);

  if (skipped + taken == size)
    return TRUE;
  raw->complete = FALSE;
  if (limit == DOUBTFUL_SIZE && !raw->doubted)
    raw->doubted = TRUE;
  else if (raw->position != raw->size)
    fail_too_long (raw);
  return FALSE;
}

static gboolean
resume (Raw *raw)
{
  const SlwSink *sink = raw->fetch->sink;

  raw->held = sink->held != NULL ? sink->held (raw->fetch->data, raw->stream.piece) : 0;
  raw->position = raw->furthest = raw->held;
  if (raw->held > raw->size || (!is_checkable (raw) && raw->validator == NULL))
    restart (raw);
  if (raw->position == 0)
    return FALSE;

  raw->complete = is_checkable (raw) && raw->position == raw->source->length;
  hand_over (raw, run_resume);
  return TRUE;
}

static SlwJobState
settle (SlwJob *job)
{
  Raw *raw = (Raw *) job;
  gboolean rejected = job->error != NULL && !slw_error_is_outage (job->error);

  if (raw->checked && raw->intact)
    return SLW_JOB_DONE;
  if (raw->work.run == NULL && !job->asked_before && resume (raw))
    return SLW_JOB_WORKING;

  if (!raw->checked && !rejected
      && (raw->position == raw->size || (raw->complete && job->error == NULL)))
    {
      hand_over (raw, run_finish);
      return SLW_JOB_WORKING;
    }

  /* A reply may end early, but not again and again at one place. */
  if (job->asked_before && (raw->checked || (job->error == NULL && job->gain == 0)))
    slw_job_reject (job);
  if (raw->checked || g_error_matches (job->error, SLW_ERROR, SLW_ERROR_CORRUPT)
      || g_error_matches (job->error, SLW_ERROR, SLW_ERROR_TOO_LARGE))
    {
      restart (raw);
      raw->furthest = 0;
      raw->doubted = FALSE;
    }
  raw->complete = FALSE;
  return SLW_JOB_ASK;
}

static void
finish (SlwJob *job, const GError *failure)
{
  Raw *raw = (Raw *) job;

  if (raw->intact)
    set_size (raw, raw->position);
  else if (raw->position >= MIN_KEPT && slw_workers_get_error (job->batch->workers) == NULL)
    slw_stream_append (&raw->stream, raw->buffer, NULL); /* to resume from; losing it is harmless */
  if (failure != NULL)
    slw_fetch_add_failure (raw->fetch, raw->source, failure);

  raw->fetch->n_leading -= raw->leading ? 1 : 0;
  slw_stream_reset (&raw->stream);
  g_byte_array_unref (raw->block);
  g_byte_array_unref (raw->buffer);
  g_free (raw->validator);
  g_free (raw);
}

SlwJob *
slw_raw_new (SlwFetch *fetch, const SlwSource *source, gboolean leading)
{
  static const SlwJobClass class = { settle, ask, replied, received, finish };
  guint32 piece = source->yields[0].piece;
  Raw *raw = g_new0 (Raw, 1);

  raw->job.class = &class;
  raw->job.address = source->address;
  raw->job.weight =
      source->length != SLW_SIZE_UNKNOWN ? MIN (source->length, MAX_BUFFER) : UNKNOWN_WEIGHT;
  raw->fetch = fetch;
  raw->leading = leading;
  fetch->n_leading += leading ? 1 : 0;
  raw->source = source;
  raw->piece = slw_release_piece (fetch->release, piece);
  raw->job.unverified = !is_checkable (raw) && raw->piece->size == SLW_SIZE_UNKNOWN;
  raw->counted = slw_source_cost (source);
  raw->size = raw->piece->size;
  raw->validator = g_strdup (source->validator);
  raw->buffer = g_byte_array_new ();
  raw->block = g_byte_array_new ();
  raw->work.done = work_done;
  raw->stream = (SlwStream){
    .sink = fetch->sink, .data = fetch->data, .piece = piece, .digest = &raw->piece->digest
  };
  return &raw->job;
}
