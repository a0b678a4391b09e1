/* A patch frame stands in for one or more whole plain frames: it yields all of their chunks that
 * the old release lacks. So a player's planner can weigh each one alone. */
#include "publish/patch.h"

#include "feed/native/delta.h"
#include "feed/native/index.h"
#include "publish/base.h"
#include "publish/pack.h"

/* A frame that saves less than this share is not worth storing. */
#define MIN_SAVING 0.01

struct SlwPatcher
{
  SlwDraft *draft;
  const SlwStore *store;
  int level;
  GHashTable *made; /* by recipe: an SlwSource that has only its range, or no address if dropped */
};

typedef struct
{
  guint64 plain_cost; /* of the frames that it stands in for */
  gsize whole_size;   /* what those decode to */
  SlwDigest recipe;   /* tells its yields and its base's content */
} Job;

typedef struct
{
  SlwPatcher *patcher;
  const SlwRelease *old;
  const SlwDisplaced *displaced;
  GArray *frames;
  GArray *jobs; /* beside the frames */
} Run;

SlwPatcher *
slw_patcher_new (SlwDraft *draft, const SlwStore *store, int level)
{
  SlwPatcher *patcher = g_new0 (SlwPatcher, 1);

  patcher->draft = draft;
  patcher->store = store;
  patcher->level = level;
  patcher->made = g_hash_table_new_full (slw_digest_hash, slw_digest_equal, g_free, g_free);
  return patcher;
}

void
slw_patcher_free (SlwPatcher *patcher)
{
  g_hash_table_unref (patcher->made);
  g_free (patcher);
}

static void
add_plain_frame (Run *run, const SlwSource *plain, const guint8 *had)
{
  const SlwDraft *draft = run->patcher->draft;
  SlwSource *frame =
      run->frames->len > 0 ? &g_array_index (run->frames, SlwSource, run->frames->len - 1) : NULL;
  gsize missing = 0;
  Job *job;

  for (guint32 i = 0; i < plain->n_yields; i++)
    if (!had[plain->yields[i].piece])
      missing += slw_release_piece (draft->release, plain->yields[i].piece)->size;
  if (missing == 0)
    return;

  if (frame == NULL || frame->decoded_size + missing > SLW_FRAME_SIZE
      || draft->pieces[frame->yields[0].piece].audience
             != draft->pieces[plain->yields[0].piece].audience)
    {
      g_array_set_size (run->frames, run->frames->len + 1);
      g_array_set_size (run->jobs, run->frames->len);
      frame = &g_array_index (run->frames, SlwSource, run->frames->len - 1);
    }

  job = &g_array_index (run->jobs, Job, run->jobs->len - 1);
  job->plain_cost += plain->length;
  job->whole_size += plain->decoded_size;
  for (guint32 i = 0; i < plain->n_yields; i++)
    if (!had[plain->yields[i].piece])
      slw_draft_add_yield (draft, frame, plain->yields[i].piece);
}

/* Returns the size of all that the frames decode to. */
static guint64
lay_out_frames (Run *run)
{
  const SlwDraft *draft = run->patcher->draft;
  g_autofree guint8 *had = g_new0 (guint8, draft->release->pieces->len);
  guint64 total = 0;

  for (guint i = 0; i < run->old->pieces->len; i++)
    {
      guint32 piece = slw_draft_find (draft, &slw_release_piece (run->old, i)->digest);

      if (piece != SLW_NONE)
        had[piece] = TRUE;
    }

  for (guint i = 0; i < draft->release->sources->len; i++)
    add_plain_frame (run, slw_release_source (draft->release, i), had);
  for (guint i = 0; i < run->frames->len; i++)
    total += g_array_index (run->frames, SlwSource, i).decoded_size;
  return total;
}

static SlwDigest
compute_recipe (const SlwRelease *old, const SlwSource *frame)
{
  g_autoptr (SlwHasher) hasher = slw_hasher_new (SLW_DIGEST_SHA256);

  slw_hasher_update (hasher, frame->yields, frame->n_yields * sizeof (SlwYield));
  for (guint32 i = 0; i < frame->n_needs; i++)
    slw_hasher_update (hasher, &slw_release_piece (old, frame->needs[i])->digest,
                       sizeof (SlwDigest));
  return slw_hasher_finish (hasher, NULL);
}

/* zstd alone wins on text and on data that is mostly new, a delta on code and tables. */
static GBytes *
compress (SlwCompressor *compressor, const guint8 *content, gsize size, GBytes *base_bytes,
          int level)
{
  gsize base_size;
  const guint8 *base = g_bytes_get_data (base_bytes, &base_size);
  g_autoptr (GBytes) exact =
      slw_compressor_run (compressor, content, size, base, base_size, level, FALSE);
  g_autoptr (GBytes) delta = NULL;

  if (base_size > 0)
    delta = slw_delta_encode (compressor, content, size, base, base_size, level);
  if (delta != NULL && g_bytes_get_size (delta) < g_bytes_get_size (exact))
    return g_steal_pointer (&delta);
  return g_steal_pointer (&exact);
}

static gboolean
encode (SlwSource *frame, const guint8 *content, SlwCompressor *compressor, gpointer data,
        GBytes **encoded, GError **error)
{
  const Run *run = data;
  Job *job = &g_array_index (run->jobs, Job, frame - &g_array_index (run->frames, SlwSource, 0));
  g_autoptr (GBytes) base = NULL;

  slw_choose_base (run->patcher->draft, run->old, run->displaced, frame, content);
  job->recipe = compute_recipe (run->old, frame);
  if (g_hash_table_contains (run->patcher->made, &job->recipe)
      || (frame->n_needs == 0 && frame->decoded_size == job->whole_size))
    return TRUE;

  base = slw_displaced_read_base (run->displaced, frame, error);
  if (base == NULL)
    return FALSE;

  *encoded = compress (compressor, content, frame->decoded_size, base, run->patcher->level);
  if ((double) g_bytes_get_size (*encoded) > (1 - MIN_SAVING) * (double) job->plain_cost)
    g_clear_pointer (encoded, g_bytes_unref);
  return TRUE;
}

static void
remember_or_recall (SlwPatcher *patcher, const SlwDigest *recipe, SlwSource *frame)
{
  const SlwSource *made = g_hash_table_lookup (patcher->made, recipe);
  SlwSource range = { .address = frame->address, .offset = frame->offset, .length = frame->length };

  if (made == NULL)
    {
      g_hash_table_insert (patcher->made, g_memdup2 (recipe, sizeof *recipe),
                           g_memdup2 (&range, sizeof range));
      return;
    }

  frame->address = made->address;
  frame->offset = made->offset;
  frame->length = made->length;
}

/* Returns the frames that were worth it, which share their yields and needs with the run's. */
static GArray *
collect (Run *run, guint64 *download)
{
  GArray *patches = g_array_new (FALSE, FALSE, sizeof (SlwSource));

  for (guint i = 0; i < run->frames->len; i++)
    {
      SlwSource *frame = &g_array_index (run->frames, SlwSource, i);
      const Job *job = &g_array_index (run->jobs, Job, i);

      remember_or_recall (run->patcher, &job->recipe, frame);
      if (frame->address != NULL)
        g_array_append_val (patches, *frame);
      *download += frame->address != NULL ? frame->length : job->plain_cost;
    }
  return patches;
}

gboolean
slw_patcher_run (SlwPatcher *patcher, const SlwRelease *old, SlwObject *object, guint64 *download,
                 GError **error)
{
  SlwDraft *draft = patcher->draft;
  g_autoptr (GArray) frames = slw_frame_array_new ();
  g_autoptr (GArray) jobs = g_array_new (FALSE, TRUE, sizeof (Job));
  Run run = { .patcher = patcher, .old = old, .frames = frames, .jobs = jobs };
  g_autoptr (SlwDisplaced) displaced = NULL;
  g_autoptr (GArray) patches = NULL;
  g_autoptr (GBytes) content = NULL;

  slw_progress_begin (draft->progress,
                      (SlwSample){ .phase = SLW_PHASE_PATCHING, .total = lay_out_frames (&run) });
  run.displaced = displaced = slw_displaced_load (draft, old, patcher->store, error);
  if (displaced == NULL || !slw_pack_frames (draft, patcher->store, frames, encode, &run, error))
    return FALSE;

  *download = 0;
  patches = collect (&run, download);
  content = slw_index_write_patch (draft->release, old, patches);
  *download += g_bytes_get_size (content);
  return slw_store_write_object (patcher->store, content, object, error);
}
