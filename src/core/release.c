#include "core/release.h"

#include <string.h>

static GArray *
source_array_new (void)
{
  GArray *sources = g_array_new (FALSE, TRUE, sizeof (SlwSource));

  g_array_set_clear_func (sources, (GDestroyNotify) slw_source_clear);
  return sources;
}

SlwRelease *
slw_release_new (void)
{
  SlwRelease *release = g_atomic_rc_box_new0 (SlwRelease);

  release->notes = g_array_new (FALSE, TRUE, sizeof (SlwNote));
  release->files = g_array_new (FALSE, TRUE, sizeof (SlwFile));
  release->pieces = g_array_new (FALSE, TRUE, sizeof (SlwPiece));
  release->sources = source_array_new ();
  release->patches = source_array_new ();
  release->strings = g_string_chunk_new (16384);

  return release;
}

SlwRelease *
slw_release_ref (SlwRelease *release)
{
  return g_atomic_rc_box_acquire (release);
}

static void
release_clear (gpointer data)
{
  SlwRelease *release = data;

  g_array_unref (release->notes);
  g_array_unref (release->files);
  g_array_unref (release->pieces);
  g_array_unref (release->sources);
  g_array_unref (release->patches);
  g_clear_pointer (&release->manifest, g_bytes_unref);
  g_clear_pointer (&release->index, g_bytes_unref);
  g_clear_pointer (&release->base, slw_release_unref);
  g_string_chunk_free (release->strings);
}

void
slw_release_unref (SlwRelease *release)
{
  g_atomic_rc_box_release_full (release, release_clear);
}

const char *
slw_release_keep (SlwRelease *release, const char *text)
{
  return text != NULL ? g_string_chunk_insert (release->strings, text) : NULL;
}

void
slw_release_add_file (SlwRelease *release, const char *path, SlwFileType type, const char *target)
{
  SlwFile file = {
    .path = slw_release_keep (release, path),
    .target = slw_release_keep (release, target),
    .first_piece = release->pieces->len,
    .type = type,
  };

  g_array_append_val (release->files, file);
}

guint32
slw_release_add_piece (SlwRelease *release, guint64 size, const SlwDigest *digest)
{
  SlwFile *file = slw_release_file (release, release->files->len - 1);
  SlwPiece piece = { .size = size, .digest = *digest };

  /* An overflow reads as unknown, which sealing refuses for a file of several pieces. */
  if (!g_uint64_checked_add (&file->size, file->size, size))
    file->size = SLW_SIZE_UNKNOWN;
  file->n_pieces++;
  g_array_append_val (release->pieces, piece);

  return release->pieces->len - 1;
}

SlwSource *
slw_release_add_raw_file (SlwRelease *release, const char *path, guint64 size,
                          const SlwDigest *digest, const char *address)
{
  SlwSource source = {
    .encoding = SLW_ENCODING_RAW,
    .length = size,
    .n_yields = 1,
    .yields = g_new0 (SlwYield, 1),
  };

  slw_release_add_file (release, path, SLW_FILE_REGULAR, NULL);
  source.address = g_str_equal (address, path)
                       ? slw_release_file (release, release->files->len - 1)->path
                       : slw_release_keep (release, address);
  source.yields[0].piece = slw_release_add_piece (release, size, digest);
  g_array_append_val (release->sources, source);

  return slw_release_source (release, release->sources->len - 1);
}

static int
compare_path_to_file (const void *path, const void *file)
{
  return strcmp (path, ((const SlwFile *) file)->path);
}

static int
compare_piece_to_file (const void *key, const void *element)
{
  guint32 piece = *(const guint32 *) key;
  const SlwFile *file = element;

  if (piece < file->first_piece)
    return -1;

  return piece - file->first_piece >= file->n_pieces;
}

static guint32
search_files (const SlwRelease *release, const void *key, GCompareFunc compare)
{
  const SlwFile *found = NULL;

  if (release->files->len > 0)
    found = bsearch (key, release->files->data, release->files->len, sizeof (SlwFile), compare);

  return found != NULL ? (guint32) (found - slw_release_file (release, 0)) : SLW_NONE;
}

guint32
slw_release_find (const SlwRelease *release, const char *path)
{
  return search_files (release, path, compare_path_to_file);
}

guint32
slw_release_file_of_piece (const SlwRelease *release, guint32 piece)
{
  return search_files (release, &piece, compare_piece_to_file);
}

const char *
slw_release_path_of_piece (const SlwRelease *release, guint32 piece)
{
  return slw_release_file (release, slw_release_file_of_piece (release, piece))->path;
}

guint32 *
slw_release_match_paths (const SlwRelease *from, const SlwRelease *to)
{
  guint32 *matches = g_new (guint32, from->files->len);
  guint32 next = 0;

  for (guint i = 0; i < from->files->len; i++)
    {
      int order = 1;

      while (next < to->files->len
             && (order = compare_path_to_file (slw_release_file (from, i)->path,
                                               slw_release_file (to, next)))
                    > 0)
        next++;
      matches[i] = order == 0 ? next++ : SLW_NONE;
    }

  return matches;
}

void
slw_release_learn_size (SlwRelease *release, guint32 piece, guint64 size)
{
  slw_release_piece (release, piece)->size = size;
  slw_release_file (release, slw_release_file_of_piece (release, piece))->size = size;
}

guint64 *
slw_release_dup_offsets (const SlwRelease *release)
{
  guint64 *offsets = g_new0 (guint64, release->pieces->len);

  for (guint i = 0; i < release->files->len; i++)
    {
      const SlwFile *file = slw_release_file (release, i);

      for (guint32 piece = file->first_piece + 1; piece < file->first_piece + file->n_pieces;
           piece++)
        offsets[piece] = offsets[piece - 1] + slw_release_piece (release, piece - 1)->size;
    }

  return offsets;
}

gboolean
slw_releases_are_comparable (const SlwRelease *a, const SlwRelease *b)
{
  return a->pieces->len > 0 && b->pieces->len > 0
         && slw_release_piece (a, 0)->digest.kind == slw_release_piece (b, 0)->digest.kind
         && memcmp (&a->chunker, &b->chunker, sizeof a->chunker) == 0;
}

gboolean
slw_source_is_checkable (const SlwRelease *release, const SlwSource *source)
{
  return source->encoding != SLW_ENCODING_RAW
         || slw_digest_is_checkable (&slw_release_piece (release, source->yields[0].piece)->digest);
}

guint64
slw_source_cost (const SlwSource *source)
{
  return source->length != SLW_SIZE_UNKNOWN ? source->length : source->estimate;
}

void
slw_source_clear (SlwSource *source)
{
  g_clear_pointer (&source->yields, g_free);
  g_clear_pointer (&source->needs, g_free);
}
