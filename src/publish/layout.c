/* A frame that the site has costs nothing to upload or store, but a first install also downloads
 * its dead chunks. So frames are kept, the least wasteful first, only while the waste stays a small
 * share of the whole. The living chunks of the others are packed anew. */
#include "publish/layout.h"

#include "publish/pack.h"

#define MAX_WASTE 0.015

/* Small frames compress badly and scatter an install over many requests. A few are unavoidable;
 * past those, part of each counts as waste, so that they are merged in time. */
#define SMALL_FRAME_SIZE (SLW_FRAME_SIZE / 8)
#define FREE_SMALL_FRAMES 4
#define SMALL_FRAME_WASTE 0.3

/* Chunks that the last release had are packed apart from new ones, so that an update which takes
 * plain frames does not download them again. */
typedef enum
{
  NEW,
  SURVIVOR,
  PLACED,
} State;

struct SlwLayout
{
  SlwDraft *draft;
  const SlwStore *store;
  guint8 *states; /* beside the pieces */
  guint n_offered;
  guint n_small;
  double kept_bytes;
  double wasted_bytes;
};

typedef struct
{
  SlwSource frame; /* with the yields that the draft can use */
  double waste;    /* 0 to 1 */
} Candidate;

SlwLayout *
slw_layout_new (SlwDraft *draft, const SlwStore *store)
{
  SlwLayout *layout = g_new0 (SlwLayout, 1);

  layout->draft = draft;
  layout->store = store;
  layout->states = g_new0 (guint8, draft->release->pieces->len);
  return layout;
}

void
slw_layout_free (SlwLayout *layout)
{
  g_free (layout->states);
  g_free (layout);
}

static Candidate
assess (SlwLayout *layout, const SlwRelease *old, const SlwSource *source)
{
  const SlwDraft *draft = layout->draft;
  SlwSource frame = *source;
  double living = 0;

  frame.yields = g_new (SlwYield, source->n_yields);
  frame.n_yields = 0;
  for (guint32 i = 0; i < source->n_yields; i++)
    {
      const SlwPiece *piece = slw_release_piece (old, source->yields[i].piece);
      guint32 number = slw_draft_find (draft, &piece->digest);

      if (number == SLW_NONE || layout->states[number] == PLACED)
        continue;
      if (layout->n_offered == 0)
        layout->states[number] = SURVIVOR;
      if (frame.n_yields > 0
          && draft->pieces[number].audience != draft->pieces[frame.yields[0].piece].audience)
        continue;

      frame.yields[frame.n_yields++] =
          (SlwYield){ .piece = number, .offset = source->yields[i].offset };
      living += (double) piece->size;
    }

  if (living > 0 && frame.decoded_size < SMALL_FRAME_SIZE
      && ++layout->n_small > FREE_SMALL_FRAMES + 2 * draft->rules->components->len)
    living *= 1 - SMALL_FRAME_WASTE;
  return (Candidate){ .frame = frame, .waste = 1 - living / MAX (frame.decoded_size, 1) };
}

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  double first = ((const Candidate *) a)->waste;
  double second = ((const Candidate *) b)->waste;

  return (first > second) - (first < second);
}

static gboolean
is_worth_keeping (const SlwLayout *layout, const Candidate *candidate)
{
  double length = (double) candidate->frame.length;

  return candidate->waste < 0.5
         && layout->wasted_bytes + candidate->waste * length
                <= MAX_WASTE * (layout->kept_bytes + length);
}

static void
keep (SlwLayout *layout, Candidate *candidate)
{
  SlwRelease *release = layout->draft->release;
  SlwSource *frame = &candidate->frame;

  layout->kept_bytes += (double) frame->length;
  layout->wasted_bytes += candidate->waste * (double) frame->length;
  for (guint32 i = 0; i < frame->n_yields; i++)
    layout->states[frame->yields[i].piece] = PLACED;

  frame->address = slw_release_keep (release, frame->address);
  g_array_append_val (release->sources, *frame);
  frame->yields = NULL;
}

gboolean
slw_layout_reuse (SlwLayout *layout, const SlwRelease *old)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  gboolean whole = TRUE;

  for (guint i = 0; i < old->sources->len; i++)
    {
      Candidate candidate = assess (layout, old, slw_release_source (old, i));

      g_array_append_val (candidates, candidate);
    }
  g_array_sort (candidates, compare_candidates);

  for (guint i = 0; i < candidates->len; i++)
    {
      Candidate *candidate = &g_array_index (candidates, Candidate, i);

      if (is_worth_keeping (layout, candidate))
        {
          if (slw_store_has_frame (layout->store, &candidate->frame))
            keep (layout, candidate);
          else
            whole = FALSE;
        }
      slw_source_clear (&candidate->frame);
    }

  layout->n_offered++;
  return whole;
}

/* Whether two pieces may share a frame, and if not, whose frames come first. */
static int
compare_classes (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlwLayout *layout = data;
  guint32 first = *(const guint32 *) a;
  guint32 second = *(const guint32 *) b;
  const SlwDraftPiece *pieces = layout->draft->pieces;

  if (pieces[first].audience != pieces[second].audience)
    return pieces[first].audience < pieces[second].audience ? -1 : 1;
  return layout->states[first] - layout->states[second];
}

static GArray *
lay_out_the_rest (SlwLayout *layout, guint64 *total)
{
  const SlwDraft *draft = layout->draft;
  g_autoptr (GArray) rest = g_array_new (FALSE, FALSE, sizeof (guint32));
  GArray *frames = slw_frame_array_new ();
  SlwSource *frame = NULL;

  for (guint32 i = 0; i < draft->release->pieces->len; i++)
    if (!draft->pieces[i].repeats && layout->states[i] != PLACED)
      g_array_append_val (rest, i);

  /* The sort is stable, so neighbours in the build stay neighbours in a frame. */
  g_array_sort_with_data (rest, compare_classes, layout);

  for (guint i = 0; i < rest->len; i++)
    {
      guint32 piece = g_array_index (rest, guint32, i);
      guint64 size = slw_release_piece (draft->release, piece)->size;

      if (frame == NULL || frame->decoded_size + size > SLW_FRAME_SIZE
          || compare_classes (&piece, &frame->yields[0].piece, layout) != 0)
        {
          g_array_set_size (frames, frames->len + 1);
          frame = &g_array_index (frames, SlwSource, frames->len - 1);
        }
      slw_draft_add_yield (draft, frame, piece);
      *total += size;
    }
  return frames;
}

static gboolean
encode (SlwSource *frame, const guint8 *content, SlwCompressor *compressor, gpointer level,
        GBytes **encoded, GError **error)
{
  *encoded =
      slw_compressor_run (compressor, content, frame->decoded_size, NULL, 0, *(int *) level, FALSE);
  return TRUE;
}

static int
compare_first_use (gconstpointer a, gconstpointer b)
{
  guint32 first = ((const SlwSource *) a)->yields[0].piece;
  guint32 second = ((const SlwSource *) b)->yields[0].piece;

  return (first > second) - (first < second);
}

gboolean
slw_layout_finish (SlwLayout *layout, int level, GError **error)
{
  SlwDraft *draft = layout->draft;
  SlwSample work = { .phase = SLW_PHASE_PACKING };
  g_autoptr (GArray) frames = lay_out_the_rest (layout, &work.total);

  slw_progress_begin (draft->progress, work);
  if (!slw_pack_frames (draft, layout->store, frames, encode, &level, error))
    return FALSE;

  g_array_set_clear_func (frames, NULL);
  g_array_append_vals (draft->release->sources, frames->data, frames->len);
  g_array_sort (draft->release->sources, compare_first_use);
  return slw_release_seal (draft->release, error);
}
