#include "feed/native/index.h"

#include "core/error.h"
#include "feed/native/frame.h"
#include "feed/native/header.h"
#include "feed/native/sources.h"
#include "feed/plain/plain.h"

#include <glib/gi18n-lib.h>

#define MAGIC "SLWI"
#define MAX_NOTES 100000

enum
{
  ABOUT,
  TYPES,
  PATHS,
  COUNTS,
  SIZES,
  KINDS,
  DIGESTS,
  N_COLUMNS
};

static void
write_optional_string (GByteArray *column, const char *text)
{
  slw_column_write_number (column, text != NULL);
  if (text != NULL)
    slw_column_write_string (column, text);
}

static const char *
read_optional_string (SlwColumn *column, SlwRelease *release)
{
  if (!slw_column_read_at_most (column, 1))
    return NULL;
  return slw_release_keep (release, slw_column_read_string (column));
}

/* A large manifest would otherwise be most of the ledger, of which a commit holds two copies. */
static void
write_manifest (GByteArray *column, GBytes *manifest)
{
  g_autoptr (SlwCompressor) compressor = NULL;
  g_autoptr (GBytes) frame = NULL;

  slw_column_write_number (column, manifest != NULL);
  if (manifest == NULL)
    return;

  compressor = slw_compressor_new ();
  frame = slw_compressor_run (compressor, g_bytes_get_data (manifest, NULL),
                              g_bytes_get_size (manifest), NULL, 0, 1, FALSE);
  slw_column_write_column (column, g_bytes_get_data (frame, NULL), g_bytes_get_size (frame));
}

static GBytes *
read_manifest (SlwColumn *column)
{
  SlwColumn content;
  GBytes *manifest;

  if (!slw_column_read_at_most (column, 1))
    return NULL;

  slw_column_read_columns (column, &content, 1);
  manifest = slw_frame_unpack (content.next, content.left, NULL, 0, SLW_MAX_MANIFEST_SIZE);
  column->broken |= manifest == NULL;
  return manifest;
}

static void
write_about (GByteArray *column, const SlwRelease *release)
{
  write_optional_string (column, release->version);
  slw_column_write_number (column, release->published);
  write_optional_string (column, release->rules);
  slw_column_write_number (column, release->chunker.min_size);
  slw_column_write_number (column, release->chunker.average_size);
  slw_column_write_number (column, release->chunker.max_size);
  slw_column_write_number (column, release->modeless != FALSE);
  write_optional_string (column, release->game_version);
  write_optional_string (column, release->manifest_name);
  write_manifest (column, release->manifest);

  for (guint i = 0; i < MIN (release->notes->len, MAX_NOTES); i++)
    {
      const SlwNote *note = &g_array_index (release->notes, SlwNote, i);

      write_optional_string (column, note->version);
      slw_column_write_string (column, note->text);
    }
}

static void
read_about (SlwColumn *column, SlwRelease *release)
{
  release->version = read_optional_string (column, release);
  release->published = slw_column_read_number (column);
  release->rules = read_optional_string (column, release);
  release->chunker.min_size = slw_column_read_at_most (column, G_MAXUINT32);
  release->chunker.average_size = slw_column_read_at_most (column, G_MAXUINT32);
  release->chunker.max_size = slw_column_read_at_most (column, G_MAXUINT32);
  release->modeless = slw_column_read_at_most (column, 1) != 0;
  release->game_version = read_optional_string (column, release);
  release->manifest_name = read_optional_string (column, release);
  release->manifest = read_manifest (column);

  while (column->left > 0 && release->notes->len < MAX_NOTES)
    {
      SlwNote note = { .version = read_optional_string (column, release) };

      note.text = slw_release_keep (release, slw_column_read_string (column));
      g_array_append_val (release->notes, note);
    }
}

static void
write_files (GByteArray **columns, const SlwRelease *release)
{
  for (guint i = 0; i < release->files->len; i++)
    {
      const SlwFile *file = slw_release_file (release, i);

      slw_column_write_number (columns[TYPES], file->type);
      slw_column_write_string (columns[PATHS], file->path);
      if (file->type == SLW_FILE_LINK)
        slw_column_write_string (columns[PATHS], file->target);
      slw_column_write_number (columns[COUNTS], file->n_pieces);
    }

  for (guint i = 0; i < release->pieces->len; i++)
    {
      const SlwPiece *piece = slw_release_piece (release, i);

      /* An unknown size wraps to 0. */
      slw_column_write_number (columns[SIZES], piece->size + 1);
      slw_column_write_number (columns[KINDS], piece->digest.kind);
      g_byte_array_append (columns[DIGESTS], piece->digest.bytes,
                           slw_digest_length (piece->digest.kind));
    }
}

static void
read_piece (SlwColumn *columns, SlwRelease *release)
{
  SlwDigest digest = { .kind = slw_column_read_at_most (&columns[KINDS], SLW_DIGEST_SHA256) };
  gsize length = slw_digest_length (digest.kind);
  const guint8 *bytes = slw_column_read_bytes (&columns[DIGESTS], length);

  if (bytes != NULL)
    memcpy (digest.bytes, bytes, length);
  slw_release_add_piece (release, slw_column_read_number (&columns[SIZES]) - 1, &digest);
}

static void
read_files (SlwColumn *columns, SlwRelease *release)
{
  while (columns[TYPES].left > 0 && !columns[PATHS].broken)
    {
      SlwFileType type = slw_column_read_at_most (&columns[TYPES], SLW_FILE_FOLDER);
      const char *path = slw_column_read_string (&columns[PATHS]);
      const char *target = type == SLW_FILE_LINK ? slw_column_read_string (&columns[PATHS]) : NULL;
      guint32 n_pieces = slw_column_read_at_most (&columns[COUNTS], columns[KINDS].left);

      slw_release_add_file (release, path, type, target);
      for (guint32 i = 0; i < n_pieces && !columns[SIZES].broken; i++)
        read_piece (columns, release);
    }
}

GBytes *
slw_index_write (const SlwRelease *release)
{
  GByteArray *index = g_byte_array_new ();
  GByteArray *columns[N_COLUMNS];

  slw_header_write (index, MAGIC);
  slw_columns_begin (columns, N_COLUMNS);
  write_about (columns[ABOUT], release);
  write_files (columns, release);
  slw_columns_finish (columns, N_COLUMNS, index);
  slw_sources_write (index, release, release->sources);

  return g_byte_array_free_to_bytes (index);
}

/* A plain feed's release has no chunker. */
static gboolean
has_usable_chunker (const SlwRelease *release)
{
  return release->chunker.average_size == 0 || slw_chunker_is_valid (&release->chunker);
}

static gboolean
read_release (SlwColumn *in, SlwRelease *release, GError **error)
{
  SlwColumn columns[N_COLUMNS];

  slw_column_read_columns (in, columns, N_COLUMNS);
  if (columns[TYPES].left > SLW_MAX_FILES || columns[KINDS].left > SLW_MAX_PIECES)
    return slw_fail (error, SLW_ERROR_TOO_LARGE,
                     _("The release has more than %'u files or %'u chunks"), SLW_MAX_FILES,
                     SLW_MAX_PIECES);

  read_about (&columns[ABOUT], release);
  read_files (columns, release);
  if (!slw_columns_are_spent (columns, N_COLUMNS) || !has_usable_chunker (release)
      || !slw_sources_read (in, release, release->sources) || !slw_columns_are_spent (in, 1))
    return slw_fail_damaged_index (error);

  return slw_release_seal (release, error);
}

SlwRelease *
slw_index_read (GBytes *index, const SlwDigest *id, GError **error)
{
  g_autoptr (SlwRelease) release = slw_release_new ();
  SlwColumn in = slw_column_for_bytes (index);

  if (!slw_header_read (&in, MAGIC, error) || !read_release (&in, release, error))
    return NULL;

  release->id = *id;
  release->index = g_bytes_ref (index);
  return g_steal_pointer (&release);
}
