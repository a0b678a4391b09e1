#include "publish/displaced.h"

#include "core/error.h"
#include "core/parallel.h"
#include "feed/native/frame.h"

#include <glib/gi18n-lib.h>

/* One fingerprint is taken about every 128 bytes, or more rarely to keep the table at 32 MiB. */
#define MIN_SPACING 128
#define MAX_TABLE_BITS 22

typedef struct
{
  guint64 offset; /* in the scratch file */
  gboolean unpacked;
  guint32 holder;     /* its piece that the most players have, or SLW_NONE */
  SlwAudience owners; /* of that piece */
  const SlwDigest *digest;
} Chunk;

struct SlwDisplaced
{
  const SlwDraft *draft;
  const SlwRelease *old;
  const SlwStore *store;
  GHashTable *chunks; /* Chunk, by digest */
  GPtrArray *frames;  /* the old SlwSource that hold any */
  int scratch;

  guint64 threshold; /* a rolling hash below it is a fingerprint */
  guint table_bits;
  guint64 *table; /* a fingerprint's check bits above a piece's number; 0 is empty */
  GMutex table_lock;
};

static Chunk *
find_chunk (const SlwDisplaced *displaced, guint32 piece)
{
  return g_hash_table_lookup (displaced->chunks,
                              &slw_release_piece (displaced->old, piece)->digest);
}

/* Each covers 32 bytes. */
static GArray *
take_fingerprints (const SlwDisplaced *displaced, const guint8 *data, gsize size)
{
  const guint64 *gear = slw_chunker_get_gear ();
  GArray *prints = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint64 threshold = displaced->threshold;
  guint64 hash = 0;
  guint64 last = 0;

  for (gsize i = 0; i < size; i++)
    {
      hash = (hash << 2) + gear[data[i]];
      if (G_UNLIKELY (hash < threshold) && hash != last)
        {
          guint64 print = (hash ^ (hash >> 29)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

          g_array_append_val (prints, print);
          last = hash;
        }
    }
  return prints;
}

static guint64 *
get_slot (const SlwDisplaced *displaced, guint64 print)
{
  return &displaced->table[print >> (64 - displaced->table_bits)];
}

static guint32
get_check (guint64 print)
{
  return (guint32) (print >> 8) | 1;
}

static void
add_fingerprints (SlwDisplaced *displaced, guint32 piece, const guint8 *data, gsize size)
{
  g_autoptr (GArray) prints = take_fingerprints (displaced, data, size);

  g_mutex_lock (&displaced->table_lock);
  for (guint i = 0; i < prints->len; i++)
    {
      guint64 print = g_array_index (prints, guint64, i);
      guint64 *slot = get_slot (displaced, print);

      /* The greater wins a slot, so the order in which threads come makes no difference. */
      *slot = MAX (*slot, (guint64) get_check (print) << 32 | piece);
    }
  g_mutex_unlock (&displaced->table_lock);
}

GArray *
slw_displaced_match (const SlwDisplaced *displaced, const guint8 *data, gsize size)
{
  g_autoptr (GArray) prints = take_fingerprints (displaced, data, size);
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < prints->len; i++)
    {
      guint64 print = g_array_index (prints, guint64, i);
      guint64 entry = *get_slot (displaced, print);
      guint32 piece = entry;

      if (entry >> 32 == get_check (print))
        g_array_append_val (pieces, piece);
    }
  return pieces;
}

static gboolean
unpack_chunk (SlwDisplaced *displaced, guint32 number, const guint8 *bytes, GError **error)
{
  const SlwPiece *piece = slw_release_piece (displaced->old, number);
  Chunk *chunk = find_chunk (displaced, number);
  SlwDigest found;

  if (chunk == NULL || chunk->digest != &piece->digest)
    return TRUE;

  found = slw_digest_compute (SLW_DIGEST_SHA256, bytes, piece->size);
  if (!slw_digest_equal (&found, &piece->digest))
    return TRUE;
  if (!slw_fd_write_at (displaced->scratch, bytes, piece->size, chunk->offset))
    return slw_fail_errno (error, _("Could not write to the site “%s”"), displaced->store->path);

  chunk->unpacked = TRUE;
  add_fingerprints (displaced, number, bytes, piece->size);
  return TRUE;
}

static gboolean
unpack_frame (gsize item, guint worker, gpointer data, GError **error)
{
  SlwDisplaced *displaced = data;
  const SlwSource *frame = displaced->frames->pdata[item];
  g_autofree guint8 *encoded = slw_store_read_frame (displaced->store, frame);
  g_autofree guint8 *content = g_malloc (frame->decoded_size);

  if (encoded == NULL
      || !slw_frame_decode (encoded, frame->length, NULL, 0, content, frame->decoded_size))
    return TRUE;

  for (guint32 i = 0; i < frame->n_yields; i++)
    if (!unpack_chunk (displaced, frame->yields[i].piece, content + frame->yields[i].offset, error))
      return FALSE;
  return TRUE;
}

/* Returns the size of them all. */
static guint64
list_chunks (SlwDisplaced *displaced)
{
  const SlwRelease *old = displaced->old;
  guint64 total = 0;

  for (guint i = 0; i < old->sources->len; i++)
    {
      SlwSource *frame = slw_release_source (old, i);
      guint64 before = total;

      for (guint32 n = 0; n < frame->n_yields; n++)
        {
          SlwPiece *piece = slw_release_piece (old, frame->yields[n].piece);
          Chunk chunk = { .offset = total, .holder = SLW_NONE, .digest = &piece->digest };

          if (slw_draft_find (displaced->draft, &piece->digest) != SLW_NONE)
            continue;
          g_hash_table_insert (displaced->chunks, &piece->digest, g_memdup2 (&chunk, sizeof chunk));
          total += piece->size;
        }
      if (total > before)
        g_ptr_array_add (displaced->frames, frame);
    }
  return total;
}

static void
find_holders (SlwDisplaced *displaced)
{
  const SlwRelease *old = displaced->old;

  for (guint32 piece = 0; piece < old->pieces->len; piece++)
    {
      Chunk *chunk = find_chunk (displaced, piece);
      const char *path;
      SlwAudience audience;

      if (chunk == NULL)
        continue;

      /* A player's own edits to a Keep file would spoil a whole frame. */
      path = slw_release_path_of_piece (old, piece);
      if (slw_globs_match (displaced->draft->rules->keep, path))
        continue;

      audience = slw_draft_get_audience (displaced->draft, path);
      if (chunk->holder == SLW_NONE || (audience == 0 && chunk->owners != 0))
        {
          chunk->holder = piece;
          chunk->owners = audience;
        }
    }
}

SlwDisplaced *
slw_displaced_load (const SlwDraft *draft, const SlwRelease *old, const SlwStore *store,
                    GError **error)
{
  g_autoptr (SlwDisplaced) displaced = g_new0 (SlwDisplaced, 1);
  guint64 total;

  displaced->draft = draft;
  displaced->old = old;
  displaced->store = store;
  displaced->chunks = g_hash_table_new_full (slw_digest_hash, slw_digest_equal, NULL, g_free);
  displaced->frames = g_ptr_array_new ();
  g_mutex_init (&displaced->table_lock);

  total = list_chunks (displaced);
  find_holders (displaced);
  displaced->table_bits = MIN (g_bit_storage (total / MIN_SPACING) + 2, MAX_TABLE_BITS);
  displaced->table = g_new0 (guint64, (gsize) 1 << displaced->table_bits);
  displaced->threshold = G_MAXUINT64 / MAX (total >> (MAX_TABLE_BITS - 1), MIN_SPACING);

  displaced->scratch = slw_store_open_scratch (store, error);
  if (displaced->scratch < 0
      || !slw_parallel_for (displaced->frames->len, 1, draft->n_workers, unpack_frame, displaced,
                            draft->cancellable, error))
    return NULL;
  return g_steal_pointer (&displaced);
}

void
slw_displaced_free (SlwDisplaced *displaced)
{
  slw_fd_clear (&displaced->scratch);
  g_hash_table_unref (displaced->chunks);
  g_ptr_array_unref (displaced->frames);
  g_mutex_clear (&displaced->table_lock);
  g_free (displaced->table);
  g_free (displaced);
}

guint32
slw_displaced_find (const SlwDisplaced *displaced, guint32 piece, SlwAudience audience)
{
  const Chunk *chunk = find_chunk (displaced, piece);

  if (chunk == NULL || !chunk->unpacked)
    return SLW_NONE;
  if (chunk->owners != 0 && (audience == 0 || (audience & ~chunk->owners) != 0))
    return SLW_NONE;
  return chunk->holder;
}

GBytes *
slw_displaced_read_base (const SlwDisplaced *displaced, const SlwSource *frame, GError **error)
{
  g_autoptr (GByteArray) base = g_byte_array_new ();

  for (guint32 i = 0; i < frame->n_needs; i++)
    {
      guint size = slw_release_piece (displaced->old, frame->needs[i])->size;
      const Chunk *chunk = find_chunk (displaced, frame->needs[i]);

      g_byte_array_set_size (base, base->len + size);
      if (slw_fd_read_at (displaced->scratch, base->data + base->len - size, size, chunk->offset)
          != size)
        {
          slw_fail_errno (error, _("Could not read “%s”"), displaced->store->path);
          return NULL;
        }
    }
  return g_byte_array_free_to_bytes (g_steal_pointer (&base));
}
