/* Follows one alignment of the data with the base for as long as most bytes agree, and moves to
 * another only where that beats it clearly. The idea is bsdiff's; a hash table stands in
 * for its suffix array, which is many times slower to build. */
#include "feed/native/delta.h"

#include "feed/native/header.h"

#define SEED_SIZE 8
#define MAX_HASH_BITS 20
#define MAX_CANDIDATES 64
/* A match this long ends the search for a longer one. */
#define LONG_MATCH 1024
/* What a new step costs, in agreeing bytes. */
#define SWITCH_COST 7
/* In a table of changed numbers exact matches are short, so what follows one counts too. */
#define LOOKAHEAD 48
#define WORD_SIZE 4

/* A short column of numbers has no base to index, so a high level costs little there. */
#define SHORT_COLUMN_SIZE (384 * 1024)
#define SHORT_COLUMN_LEVEL 19

/* A stretch of the data, and how far ahead in the base its copy lies. */
typedef struct
{
  gssize start;
  gssize length;
  gssize shift;
} Match;

typedef struct
{
  const guint8 *data;
  gssize size;
  const guint8 *base;
  gssize base_size;

  guint hash_bits;
  guint32 *heads;   /* by hash: the last place in the base with it, plus one */
  guint32 *earlier; /* by place: the one before with the same hash, plus one */

  GByteArray **columns;
  gssize anchor;    /* where the current copy was found; the next may reach back no further */
  gssize written;   /* the end of the last step */
  gssize shift;     /* of the last step */
  gssize corrected; /* the end of the last correction */
} Differ;

static guint64
load_seed (const guint8 *bytes)
{
  guint64 seed;

  memcpy (&seed, bytes, sizeof seed);
  return GUINT64_FROM_LE (seed);
}

static guint32
load_word (const guint8 *bytes)
{
  guint32 word;

  memcpy (&word, bytes, sizeof word);
  return GUINT32_FROM_LE (word);
}

static guint32 *
get_head (const Differ *differ, const guint8 *bytes)
{
  return &differ->heads[load_seed (bytes) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)
                        >> (64 - differ->hash_bits)];
}

static void
index_base (Differ *differ)
{
  for (gssize i = 0; i + SEED_SIZE <= differ->base_size; i++)
    {
      guint32 *head = get_head (differ, differ->base + i);

      differ->earlier[i] = *head;
      *head = i + 1;
    }
}

static gssize
count_equal (const Differ *differ, gssize at, gssize shift)
{
  gssize limit = MIN (differ->size, differ->base_size - shift) - at;
  gssize count = 0;

  while (count + SEED_SIZE <= limit
         && load_seed (differ->data + at + count)
                == load_seed (differ->base + (at + shift) + count))
    count += SEED_SIZE;
  while (count < limit && differ->data[at + count] == differ->base[at + shift + count])
    count++;
  return count;
}

static gboolean
agrees (const Differ *differ, gssize at, gssize shift)
{
  return at + shift >= 0 && at + shift < differ->base_size
         && differ->data[at] == differ->base[at + shift];
}

/* Of equally long matches, the one nearest to @shift. */
static Match
find_match (const Differ *differ, gssize at, gssize shift)
{
  guint32 place = *get_head (differ, differ->data + at);
  Match best = { .start = at };

  for (guint i = 0; place != 0 && i < MAX_CANDIDATES && best.length < LONG_MATCH; i++)
    {
      Match match = { .start = at, .shift = (gssize) place - 1 - at };

      match.length = count_equal (differ, at, match.shift);
      if (match.length > best.length
          || (match.length == best.length && ABS (match.shift - shift) < ABS (best.shift - shift)))
        best = match;
      place = differ->earlier[place - 1];
    }
  return best;
}

static gboolean
is_worth_a_step (const Differ *differ, const Match *match, gssize shift)
{
  gssize end = MIN (match->start + MAX (match->length, LOOKAHEAD), differ->size);
  gssize gain = 0;

  if (match->length < SEED_SIZE)
    return FALSE;

  for (gssize at = match->start; at < end && gain <= SWITCH_COST + LOOKAHEAD; at++)
    gain += agrees (differ, at, match->shift) - agrees (differ, at, shift);
  return gain > SWITCH_COST;
}

/* How far from @from, by @direction and up to @limit bytes, three bytes in five agree. */
static gssize
reach (const Differ *differ, gssize from, gssize direction, gssize limit, gssize shift)
{
  gssize best = 0;
  gssize best_score = 0;
  gssize score = 0;

  for (gssize i = 0; i < limit; i++)
    {
      gssize at = from + i * direction;

      if (at + shift < 0 || at + shift >= differ->base_size)
        break;
      score += differ->data[at] == differ->base[at + shift] ? 2 : -3;
      if (score > best_score)
        {
          best_score = score;
          best = i + 1;
        }
    }
  return best;
}

/* Where both copies claim some bytes, cuts them at the place that leaves the fewest to correct. */
static void
share_overlap (const Differ *differ, Match *first, Match *second)
{
  gssize cut = second->start;
  gssize best_score = 0;
  gssize score = 0;

  if (first->start + first->length <= second->start)
    return;

  for (gssize at = second->start; at < first->start + first->length; at++)
    {
      score += agrees (differ, at, first->shift) - agrees (differ, at, second->shift);
      if (score > best_score)
        {
          best_score = score;
          cut = at + 1;
        }
    }
  first->length = cut - first->start;
  second->start = cut;
}

/* A correction is a whole word, so a copy ends early where the last would not fit. */
static void
write_corrections (Differ *differ, Match *copy)
{
  gssize end = copy->start + copy->length;
  gssize at = copy->start;

  while (at < end && (at += count_equal (differ, at, copy->shift)) + WORD_SIZE <= end)
    {
      guint32 change =
          load_word (differ->data + at) - load_word (differ->base + (at + copy->shift));

      slw_column_write_number (differ->columns[SLW_DELTA_GAPS], at - differ->corrected);
      slw_column_write_near (differ->columns[SLW_DELTA_CORRECTIONS], (gint32) change, 0);
      at += WORD_SIZE;
      differ->corrected = at;
    }
  copy->length = MIN (at, end) - copy->start;
}

static void
write_step (Differ *differ, Match copy)
{
  GByteArray *steps = differ->columns[SLW_DELTA_STEPS];
  gssize n_literals = copy.start - differ->written;

  write_corrections (differ, &copy);
  g_byte_array_append (differ->columns[SLW_DELTA_LITERALS], differ->data + differ->written,
                       n_literals);
  slw_column_write_number (steps, n_literals);
  slw_column_write_number (steps, copy.length);
  slw_column_write_near (steps, copy.shift, differ->shift);
  differ->written = copy.start + copy.length;
  differ->shift = copy.shift;
}

/* Ends the @current copy, and begins the next around @match. */
static void
switch_to (Differ *differ, Match *current, Match match)
{
  gssize room = match.start - differ->anchor;

  current->length = reach (differ, current->start, 1, match.start - current->start, current->shift);
  differ->anchor = match.start;
  match.start -= reach (differ, match.start - 1, -1, room, match.shift);
  share_overlap (differ, current, &match);
  if (current->length > 1)
    write_step (differ, *current);
  *current = match;
}

/* Strides grow in new data, and over a long match that was no better than the current one. Little
 * is lost by it, since a match that is found late is extended backwards. */
static gssize
get_stride (guint misses, const Match *refused)
{
  return 1 + MIN (misses / 256, 32) + (refused->length > 32 ? refused->length / 2 : 0);
}

static void
write_steps (Differ *differ)
{
  Match current = { 0 };
  guint misses = 0;

  for (gssize at = 0; at + SEED_SIZE <= differ->size;)
    {
      gssize equal = count_equal (differ, at, current.shift);
      Match match;

      if (equal > 0)
        {
          at += equal;
          misses = equal < SEED_SIZE ? misses : 0;
          continue;
        }

      match = find_match (differ, at, current.shift);
      if (is_worth_a_step (differ, &match, current.shift))
        {
          switch_to (differ, &current, match);
          at += match.length;
          misses = 0;
        }
      else
        at += get_stride (misses++, &match);
    }

  /* An empty copy of the base's start carries the last literals. */
  switch_to (differ, &current, (Match){ .start = differ->size, .shift = -differ->size });
  write_step (differ, current);
}

static void
write_columns (GByteArray **columns, const guint8 *data, gsize size, const guint8 *base,
               gsize base_size)
{
  guint hash_bits = MIN (g_bit_storage (base_size), MAX_HASH_BITS);
  g_autofree guint32 *heads = g_new0 (guint32, (gsize) 1 << hash_bits);
  g_autofree guint32 *earlier = g_new (guint32, base_size);
  Differ differ = {
    .data = data,
    .size = (gssize) size,
    .base = base,
    .base_size = (gssize) base_size,
    .hash_bits = hash_bits,
    .heads = heads,
    .earlier = earlier,
    .columns = columns,
  };

  index_base (&differ);
  write_steps (&differ);
}

GBytes *
slw_delta_encode (SlwCompressor *compressor, const guint8 *data, gsize size, const guint8 *base,
                  gsize base_size, int level)
{
  GByteArray *frame = g_byte_array_new ();
  GByteArray *columns[SLW_DELTA_N_COLUMNS];

  slw_columns_begin (columns, SLW_DELTA_N_COLUMNS);
  write_columns (columns, data, size, base, base_size);

  slw_header_write (frame, SLW_DELTA_MAGIC);
  for (guint i = 0; i < SLW_DELTA_N_COLUMNS; i++)
    {
      g_autoptr (GByteArray) column = columns[i];
      gboolean literals = i == SLW_DELTA_LITERALS;
      g_autoptr (GBytes) part = slw_compressor_run (
          compressor, column->data, column->len, base, literals && column->len > 0 ? base_size : 0,
          literals || column->len > SHORT_COLUMN_SIZE ? level : SHORT_COLUMN_LEVEL, FALSE);

      slw_column_write_column (frame, g_bytes_get_data (part, NULL), g_bytes_get_size (part));
    }
  return g_byte_array_free_to_bytes (frame);
}
