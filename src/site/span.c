/* The job that gets neighbouring frames of a pack in one range. Each frame goes to a worker as soon
 * as it is whole, and one that was cut off keeps its bytes for the next attempt. */
#include "site/fetch.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "feed/native/frame.h"

#define SPAN_SIZE (2 * 1024 * 1024)
/* Fetching this much between two frames costs less than another request. */
#define MAX_GAP (16 * 1024)
/* What a span that must take a whole pack counts for in the window. */
#define MAX_WEIGHT (4 * 1024 * 1024)

typedef struct
{
  SlwWork work;
  const SlwSource *source;
  guint8 *bytes;
  gsize filled; /* it stays at the frame's length once the frame is stored */
  gboolean intact;
} Frame;

typedef struct
{
  SlwJob job;
  SlwFetch *fetch;
  SlwPack *pack;
  GPtrArray *frames;
  guint cursor;     /* the frame that the reply has reached */
  guint64 position; /* of the reply in the pack */
  guint64 total;
  guint64 unstored;
  gboolean damaged; /* a frame of this attempt was */
} Span;

static guint64
end_of (const SlwSource *source)
{
  return source->offset + source->length;
}

static gboolean
is_filled (const Frame *frame)
{
  return frame->filled == frame->source->length;
}

static gsize
base_size_of (const SlwRelease *release, const SlwSource *source)
{
  gsize size = 0;

  for (guint32 i = 0; i < source->n_needs; i++)
    size += slw_release_piece (release->base, source->needs[i])->size;
  return size;
}

static gboolean
put_yields (const SlwFetch *fetch, Frame *frame, const guint8 *decoded, GError **error)
{
  const SlwSource *source = frame->source;

  for (guint32 i = 0; i < source->n_yields; i++)
    {
      const SlwYield *yield = &source->yields[i];
      const SlwPiece *piece = slw_release_piece (fetch->release, yield->piece);
      const guint8 *bytes = decoded + yield->offset;
      SlwDigest digest = slw_digest_compute (piece->digest.kind, bytes, piece->size);

      if (!slw_digest_equal (&digest, &piece->digest))
        return TRUE;
      if (!fetch->sink->put (fetch->data, yield->piece, bytes, piece->size, error))
        return FALSE;
    }
  frame->intact = TRUE;
  return TRUE;
}

static gboolean
store_frame (SlwWork *work, GError **error)
{
  Frame *frame = (Frame *) work;
  const SlwFetch *fetch = ((Span *) work->owner)->fetch;
  const SlwSource *source = frame->source;
  gsize base_size = work->scratch_size - source->decoded_size;
  guint8 *decoded = work->scratch;
  guint8 *base = decoded + source->decoded_size;

  if (source->n_needs > 0 && !fetch->sink->read_base (fetch->data, source, base, error))
    return FALSE;
  if (!slw_frame_decode (frame->bytes, frame->filled, base, base_size, decoded,
                         source->decoded_size))
    return TRUE;
  return put_yields (fetch, frame, decoded, error);
}

static void
discard (Span *span, Frame *frame)
{
  slw_progress_adjust (span->fetch->progress, -(gint64) frame->filled, 0);
  frame->filled = 0;
}

static void
frame_stored (SlwWork *work)
{
  Frame *frame = (Frame *) work;
  Span *span = work->owner;

  g_clear_pointer (&frame->bytes, g_free);
  if (frame->intact)
    span->unstored -= frame->filled;
  else
    {
      span->damaged = TRUE;
      discard (span, frame);
    }
  slw_job_set_weight (&span->job, MIN (span->unstored, MAX_WEIGHT));
}

static void
frame_free (gpointer data)
{
  g_free (((Frame *) data)->bytes);
  g_free (data);
}

static void
take_frame (Span *span)
{
  Frame *frame = g_new0 (Frame, 1);
  const SlwSource *source = span->pack->frames->pdata[span->pack->next++];

  frame->source = source;
  frame->work.run = store_frame;
  frame->work.done = frame_stored;
  frame->work.held = source->length;
  frame->work.scratch_size = source->decoded_size + base_size_of (span->fetch->release, source);
  span->unstored += source->length;
  g_ptr_array_add (span->frames, frame);
}

static void
ask (SlwJob *job, SlwRequest *request)
{
  Span *span = (Span *) job;
  guint64 start = G_MAXUINT64;
  guint64 end = 0;

  for (guint i = 0; i < span->frames->len; i++)
    {
      const Frame *frame = span->frames->pdata[i];

      if (is_filled (frame))
        continue;
      start = MIN (start, frame->source->offset + frame->filled);
      end = MAX (end, end_of (frame->source));
    }
  request->offset = start;
  request->length = end - start;
  /* One span at a time may use an HTTP/2 connection that is open already, while others connect. */
  request->bulk = job->whole || (request->length > SLW_BULK_SIZE && job->batch->n_transfers > 0);
}

static gboolean
replied (SlwJob *job, const SlwReply *reply)
{
  Span *span = (Span *) job;

  /* The whole pack is coming, so take all that is wanted of it. */
  if (reply->partial)
    span->fetch->ranges_known = TRUE;
  else if (!reply->is_html)
    while (span->pack->next < span->pack->frames->len)
      take_frame (span);
  slw_job_set_weight (job, MIN (span->unstored, MAX_WEIGHT));

  span->cursor = 0;
  span->position = reply->offset;
  span->total = reply->total;
  return TRUE;
}

static void
fill (Span *span, Frame *frame, const guint8 *bytes, gsize size)
{
  if (frame->bytes == NULL)
    frame->bytes = g_malloc (frame->source->length);
  memcpy (frame->bytes + frame->filled, bytes, size);
  frame->filled += size;
  span->job.gain += size;
  slw_progress_advance (span->fetch->progress, size);

  if (is_filled (frame))
    slw_job_add_work (&span->job, &frame->work);
}

static gboolean
received (SlwJob *job, const guint8 *bytes, gsize size)
{
  Span *span = (Span *) job;
  guint64 start = span->position;
  guint64 used = start;

  span->position += size;
  for (; span->cursor < span->frames->len; span->cursor++)
    {
      Frame *frame = span->frames->pdata[span->cursor];
      guint64 wanted = frame->source->offset + frame->filled;

      if (is_filled (frame) || wanted < start)
        continue;
      if (wanted >= span->position)
        return TRUE;

      used = MIN (end_of (frame->source), span->position);
      fill (span, frame, bytes + (wanted - start), used - wanted);
      if (!is_filled (frame))
        return TRUE;
    }
  /* A reply that ends with the last frame is read to its end, which keeps the connection. */
  return used == span->position;
}

static SlwJobState
settle (SlwJob *job)
{
  Span *span = (Span *) job;
  gboolean cut_short = job->error == NULL && job->asked_before;
  gboolean pack_ended = span->position >= span->total || job->is_html;

  if (span->unstored == 0)
    return SLW_JOB_DONE;

  if (span->damaged || (cut_short && (pack_ended || job->gain == 0))
      || g_error_matches (job->error, SLW_ERROR, SLW_ERROR_CORRUPT))
    {
      for (guint i = 0; i < span->frames->len; i++)
        if (!((Frame *) span->frames->pdata[i])->intact)
          discard (span, span->frames->pdata[i]);
      span->damaged = FALSE;
      slw_job_reject (job);
    }
  return SLW_JOB_ASK;
}

static void
finish (SlwJob *job, const GError *failure)
{
  Span *span = (Span *) job;

  for (guint i = 0; i < span->frames->len; i++)
    {
      Frame *frame = span->frames->pdata[i];

      if (!frame->intact)
        discard (span, frame);
      if (!frame->intact && failure != NULL)
        slw_fetch_add_failure (span->fetch, frame->source, failure);
    }
  g_ptr_array_unref (span->frames);
  g_free (span);
}

static gboolean
is_near (const SlwSource *last, const SlwSource *next)
{
  return next->offset >= end_of (last) && next->offset - end_of (last) <= MAX_GAP;
}

SlwJob *
slw_span_new (SlwFetch *fetch, SlwPack *pack)
{
  static const SlwJobClass class = { settle, ask, replied, received, finish };
  const SlwSource *const *sources = (const SlwSource *const *) pack->frames->pdata;
  const SlwSource *first = sources[pack->next];
  Span *span = g_new0 (Span, 1);

  span->fetch = fetch;
  span->pack = pack;
  span->frames = g_ptr_array_new_with_free_func (frame_free);
  do
    take_frame (span);
  while (pack->next < pack->frames->len && is_near (sources[pack->next - 1], sources[pack->next])
         && sources[pack->next]->offset - first->offset < SPAN_SIZE);

  span->job.class = &class;
  span->job.address = first->address;
  span->job.weight = MIN (span->unstored, MAX_WEIGHT);
  return &span->job;
}
