/* Asks the server about raw sources without fetching them. */
#include "site/batch.h"

#include "core/error.h"

/* What a file is taken to weigh before any size is known. */
#define FIRST_ESTIMATE (64 * 1024)

/* A prime above the most files that a release may have. Stepping by it visits every source, and
 * spreads the first ones over the list, which makes their average a fair estimate. */
#define STRIDE G_GUINT64_CONSTANT (2654435761)

#define RANGE_TRIES 10

/* The values of the site's table. */
enum
{
  PROBED = 1 << 0,
  GUESSED = 1 << 1, /* its estimate is ours, not the feed's */
};

typedef enum
{
  FOR_SIZES,
  FOR_TAGS,
  FOR_RANGES,
} Purpose;

typedef struct
{
  SlwBatch batch;
  Purpose purpose;
  SlwRelease *release;
  GPtrArray *sources;
  guint next;
  gint64 last_start; /* or 0 */
  gboolean no_head;  /* the server refuses it */
  gboolean ignores_ranges;
  gboolean telling; /* the file had more than the byte that was asked for */
} Survey;

typedef struct
{
  SlwJob job;
  SlwSource *source;
  gboolean head;
  gboolean answered;
} Probe;

static Survey *
get_survey (SlwJob *job)
{
  return (Survey *) job->batch;
}

static gboolean
has_mark (const SlwSite *site, const SlwSource *source, guint mark)
{
  return (GPOINTER_TO_UINT (g_hash_table_lookup (site->probed, source)) & mark) != 0;
}

static void
add_mark (SlwSite *site, SlwSource *source, guint mark)
{
  mark |= GPOINTER_TO_UINT (g_hash_table_lookup (site->probed, source));
  g_hash_table_insert (site->probed, source, GUINT_TO_POINTER (mark));
}

static void
set_tag (SlwRelease *release, const SlwSource *source, const char *tag)
{
  guint32 piece = source->yields[0].piece;
  const SlwFile *file = slw_release_file (release, slw_release_file_of_piece (release, piece));

  slw_release_piece (release, piece)->digest = slw_digest_for_tag (file->path, tag);
}

static void
ask (SlwJob *job, SlwRequest *request)
{
  Survey *survey = get_survey (job);
  Probe *probe = (Probe *) job;

  request->head = probe->head = probe->head && !survey->no_head;
  request->length = request->head ? 0 : 1;
  request->fresh |= survey->purpose == FOR_TAGS;
}

static void
record (Survey *survey, SlwSource *source, const SlwReply *reply)
{
  if (source->length == SLW_SIZE_UNKNOWN && reply->total <= SLW_MAX_RELEASE_SIZE)
    source->length = reply->total;
  source->validator = slw_release_keep (survey->release, reply->validator);
  source->modified = reply->modified;

  if (survey->purpose == FOR_TAGS)
    {
      /* A CDN weakens the ETag on some of its replies. */
      g_autofree char *tag =
          reply->etag != NULL
              ? g_strdup (reply->etag + (g_str_has_prefix (reply->etag, "W/") ? 2 : 0))
              : g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GUINT64_FORMAT, reply->modified,
                                 reply->total);

      set_tag (survey->release, source, tag);
    }
}

static gboolean
replied (SlwJob *job, const SlwReply *reply)
{
  Survey *survey = get_survey (job);
  Probe *probe = (Probe *) job;

  probe->answered = TRUE;
  survey->ignores_ranges = !reply->partial;
  survey->telling = reply->total > 1;
  if (survey->purpose != FOR_RANGES)
    record (survey, probe->source, reply);
  return FALSE;
}

static SlwJobState
settle (SlwJob *job)
{
  Survey *survey = get_survey (job);
  Probe *probe = (Probe *) job;
  gboolean unsupported =
      job->status == SOUP_STATUS_METHOD_NOT_ALLOWED || job->status == SOUP_STATUS_NOT_IMPLEMENTED;
  gboolean refused = job->status >= SOUP_STATUS_BAD_REQUEST && !slw_status_is_busy (job->status);

  if (probe->answered)
    return SLW_JOB_DONE;

  /* A tag is needed, and may cost a byte of the file. A size is only nice to have. */
  survey->no_head |= probe->head && unsupported;
  if (probe->head && survey->purpose == FOR_TAGS && refused)
    {
      probe->head = FALSE;
      g_clear_error (&job->error);
      return SLW_JOB_ASK;
    }

  /* A missing file is for the fetch to report, along with the others. */
  if (g_error_matches (job->error, SLW_ERROR, SLW_ERROR_NOT_FOUND)
      && job->retry.moves + 1 >= job->retry.n_mirrors)
    {
      if (survey->purpose == FOR_TAGS)
        set_tag (survey->release, probe->source, "");
      return SLW_JOB_DONE;
    }
  return survey->purpose == FOR_SIZES && survey->no_head ? SLW_JOB_DONE : SLW_JOB_ASK;
}

static void
finish (SlwJob *job, const GError *failure)
{
  Probe *probe = (Probe *) job;

  if (!job->batch->stopping && get_survey (job)->purpose != FOR_RANGES)
    add_mark (job->batch->site, probe->source, PROBED);
  g_free (probe);
}

static SlwJob *
next_job (SlwBatch *batch)
{
  static const SlwJobClass class = { settle, ask, replied, NULL, finish };
  Survey *survey = (Survey *) batch;
  GPtrArray *sources = survey->sources;
  Probe *probe;

  if (survey->next == sources->len || (survey->purpose == FOR_SIZES && survey->no_head)
      || (survey->last_start > 0 && g_get_monotonic_time () > survey->last_start))
    return NULL;

  probe = g_new0 (Probe, 1);
  probe->source = sources->pdata[survey->next++ * STRIDE % sources->len];
  probe->head = survey->purpose != FOR_RANGES;
  probe->job.class = &class;
  probe->job.address = probe->source->address;
  return &probe->job;
}

static Survey
survey_for (SlwSite *site, Purpose purpose, SlwRelease *release, GPtrArray *sources,
            GCancellable *cancellable)
{
  return (Survey){
    .batch = { .site = site, .next = next_job, .cancellable = cancellable },
    .purpose = purpose,
    .release = release,
    .sources = sources,
  };
}

static void
watch_release (SlwSite *site, SlwRelease *release)
{
  if (site->probed_release == release)
    return;
  g_hash_table_remove_all (site->probed);
  g_clear_pointer (&site->probed_release, slw_release_unref);
  site->probed_release = slw_release_ref (release);
}

static void
estimate (SlwSite *site, GPtrArray *sources)
{
  guint64 sum = 0;
  guint n_known = 0;

  for (guint i = 0; i < sources->len; i++)
    {
      const SlwSource *source = sources->pdata[i];

      if (source->encoding == SLW_ENCODING_RAW && source->length != SLW_SIZE_UNKNOWN)
        {
          sum += source->length;
          n_known++;
        }
    }

  for (guint i = 0; i < sources->len; i++)
    {
      SlwSource *source = sources->pdata[i];

      if (source->length == SLW_SIZE_UNKNOWN
          && (source->estimate == 0 || has_mark (site, source, GUESSED)))
        {
          source->estimate = n_known > 0 ? sum / n_known : FIRST_ESTIMATE;
          add_mark (site, source, GUESSED);
        }
    }
}

static GPtrArray *
list_unprobed (const SlwSite *site, GPtrArray *sources)
{
  GPtrArray *unprobed = g_ptr_array_new ();

  for (guint i = 0; i < sources->len; i++)
    {
      SlwSource *source = sources->pdata[i];

      if (source->encoding == SLW_ENCODING_RAW && !has_mark (site, source, PROBED))
        g_ptr_array_add (unprobed, source);
    }
  return unprobed;
}

gboolean
slw_site_probe (SlwSite *site, SlwRelease *release, GPtrArray *sources, gint64 microseconds,
                gboolean *finished, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) unprobed = NULL;
  g_autoptr (GPtrArray) left = NULL;
  Survey survey;

  watch_release (site, release);
  unprobed = list_unprobed (site, sources);
  survey = survey_for (site, FOR_SIZES, release, unprobed, cancellable);
  if (microseconds > 0)
    {
      /* A request that is stopped takes its connection with it, so the last get time to end. */
      survey.batch.deadline = g_get_monotonic_time () + microseconds;
      survey.last_start = survey.batch.deadline - microseconds / 5;
    }

  /* A failure only leaves sizes unknown. The fetch will say what is wrong. */
  slw_batch_run (&survey.batch, NULL);
  estimate (site, sources);
  left = list_unprobed (site, unprobed);
  *finished = left->len == 0 || survey.no_head || survey.batch.unreachable;
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

/* Such a manifest stays the same when its files change, and equal ids must mean equal content. */
static void
fold_tags_into_id (SlwRelease *release)
{
  g_autoptr (SlwHasher) hasher = slw_hasher_new (SLW_DIGEST_SHA256);
  guint64 quick;

  slw_hasher_update (hasher, &release->id, sizeof release->id);
  for (guint i = 0; i < release->pieces->len; i++)
    slw_hasher_update (hasher, &slw_release_piece (release, i)->digest, sizeof (SlwDigest));
  release->id = slw_hasher_finish (hasher, &quick);
}

gboolean
slw_site_tag_pieces (SlwSite *site, SlwRelease *release, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  Survey survey = survey_for (site, FOR_TAGS, release, sources, cancellable);

  watch_release (site, release);
  for (guint i = 0; i < release->sources->len; i++)
    {
      SlwSource *source = slw_release_source (release, i);

      if (slw_release_piece (release, source->yields[0].piece)->digest.kind == SLW_DIGEST_NONE)
        g_ptr_array_add (sources, source);
    }
  if (!slw_batch_run (&survey.batch, error))
    return FALSE;
  estimate (site, sources);
  if (sources->len > 0)
    fold_tags_into_id (release);
  return TRUE;
}

gboolean
slw_site_ignores_ranges (SlwSite *site, const SlwRelease *release, GCancellable *cancellable)
{
  for (guint i = 0; i < MIN (release->sources->len, RANGE_TRIES); i++)
    {
      g_autoptr (GPtrArray) sources = g_ptr_array_new ();
      Survey survey = survey_for (site, FOR_RANGES, NULL, sources, cancellable);

      g_ptr_array_add (sources, slw_release_source (release, i));
      slw_batch_run (&survey.batch, NULL);
      if (survey.telling)
        return survey.ignores_ranges;
    }
  return FALSE;
}
