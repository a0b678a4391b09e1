/* Old chunks earn a score from three signs: they share content with the frame, they stood at the
 * same place in a file of the same path, or they lie beside one that scored. The best fill the
 * base. */
#include "publish/base.h"

/* With SLW_FRAME_SIZE, this keeps a base under 4 MiB. */
#define BASE_PER_BYTE 2
#define BASE_ALLOWANCE ((gsize) 512 * 1024)

/* Scores are per byte of base, and a fingerprint stands for about this many. */
#define FINGERPRINT_WEIGHT 128.0
#define SAME_PLACE_SCORE 0.1
#define NEIGHBOUR_SHARE 0.05

typedef struct
{
  guint32 piece;
  double score;
} Vote;

typedef struct
{
  const SlwDraft *draft;
  const SlwRelease *old;
  GArray *votes;
} Ballot;

static void
vote (Ballot *ballot, guint32 piece, double score)
{
  Vote entry = { .piece = piece, .score = score };

  g_array_append_val (ballot->votes, entry);
}

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  guint32 first = ((const Vote *) a)->piece;
  guint32 second = ((const Vote *) b)->piece;

  return (first > second) - (first < second);
}

static int
compare_scores (gconstpointer a, gconstpointer b)
{
  double first = ((const Vote *) a)->score;
  double second = ((const Vote *) b)->score;

  return (first < second) - (first > second);
}

/* Leaves one vote for each piece. */
static void
tally (GArray *votes)
{
  guint count = 0;

  g_array_sort (votes, compare_pieces);
  for (guint i = 0; i < votes->len; i++)
    {
      const Vote *next = &g_array_index (votes, Vote, i);

      if (count > 0 && g_array_index (votes, Vote, count - 1).piece == next->piece)
        g_array_index (votes, Vote, count - 1).score += next->score;
      else
        g_array_index (votes, Vote, count++) = *next;
    }
  g_array_set_size (votes, count);
}

static void
vote_by_content (Ballot *ballot, const SlwDisplaced *displaced, const guint8 *content, gsize size)
{
  g_autoptr (GArray) matches = slw_displaced_match (displaced, content, size);

  for (guint i = 0; i < matches->len; i++)
    {
      guint32 piece = g_array_index (matches, guint32, i);

      vote (ballot, piece,
            FINGERPRINT_WEIGHT / (double) slw_release_piece (ballot->old, piece)->size);
    }
}

/* Finds data that changed too densely for any fingerprint to survive, and very small files. */
static void
vote_by_place (Ballot *ballot, guint32 piece)
{
  const SlwFile *file =
      slw_release_file (ballot->draft->release, ballot->draft->pieces[piece].file);
  guint32 number = slw_release_find (ballot->old, file->path);
  const SlwFile *former = number != SLW_NONE ? slw_release_file (ballot->old, number) : NULL;
  guint64 place = piece - file->first_piece;

  if (former != NULL && former->n_pieces > 0)
    vote (ballot, former->first_piece + place * former->n_pieces / file->n_pieces,
          SAME_PLACE_SCORE);
}

static void
vote_for_neighbours (Ballot *ballot)
{
  for (guint i = 0, count = ballot->votes->len; i < count; i++)
    {
      Vote own = g_array_index (ballot->votes, Vote, i);
      const SlwFile *file =
          slw_release_file (ballot->old, slw_release_file_of_piece (ballot->old, own.piece));

      if (own.piece > file->first_piece)
        vote (ballot, own.piece - 1, own.score * NEIGHBOUR_SHARE);
      if (own.piece + 1 < file->first_piece + file->n_pieces)
        vote (ballot, own.piece + 1, own.score * NEIGHBOUR_SHARE);
    }
}

/* Leaves the best votes that fit in @room, in the old release's order. */
static void
elect (Ballot *ballot, const SlwDisplaced *displaced, SlwAudience audience, gsize room)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (slw_digest_hash, slw_digest_equal);
  GArray *votes = ballot->votes;
  guint count = 0;

  g_array_sort (votes, compare_scores);
  for (guint i = 0; i < votes->len; i++)
    {
      Vote next = g_array_index (votes, Vote, i);
      SlwPiece *piece = slw_release_piece (ballot->old, next.piece);

      next.piece = slw_displaced_find (displaced, next.piece, audience);
      if (next.piece != SLW_NONE && piece->size <= room && g_hash_table_add (taken, &piece->digest))
        {
          room -= piece->size;
          g_array_index (votes, Vote, count++) = next;
        }
    }
  g_array_set_size (votes, count);
  g_array_sort (votes, compare_pieces);
}

void
slw_choose_base (const SlwDraft *draft, const SlwRelease *old, const SlwDisplaced *displaced,
                 SlwSource *frame, const guint8 *content)
{
  g_autoptr (GArray) votes = g_array_new (FALSE, FALSE, sizeof (Vote));
  Ballot ballot = { .draft = draft, .old = old, .votes = votes };

  vote_by_content (&ballot, displaced, content, frame->decoded_size);
  for (guint32 i = 0; i < frame->n_yields; i++)
    vote_by_place (&ballot, frame->yields[i].piece);
  tally (votes);
  vote_for_neighbours (&ballot);
  tally (votes);
  elect (&ballot, displaced, draft->pieces[frame->yields[0].piece].audience,
         (gsize) BASE_PER_BYTE * frame->decoded_size + BASE_ALLOWANCE);

  frame->n_needs = votes->len;
  frame->needs = g_new (guint32, votes->len);
  for (guint i = 0; i < votes->len; i++)
    frame->needs[i] = g_array_index (votes, Vote, i).piece;
}
