/* The checks that stand between what a reader parsed and what the rest of the engine relies on. */
#include "core/error.h"
#include "core/path.h"
#include "core/release.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return strcmp (((const SlwFile *) a)->path, ((const SlwFile *) b)->path);
}

static gboolean
files_are_in_order (const SlwRelease *release)
{
  for (guint i = 1; i < release->files->len; i++)
    if (compare_files (slw_release_file (release, i - 1), slw_release_file (release, i)) > 0)
      return FALSE;

  return TRUE;
}

static void
sort_files (SlwRelease *release)
{
  g_autoptr (GArray) unsorted = release->pieces;
  g_autofree guint32 *renumbered = g_new0 (guint32, unsorted->len);

  release->pieces = g_array_sized_new (FALSE, TRUE, sizeof (SlwPiece), unsorted->len);
  g_array_sort (release->files, compare_files);

  for (guint i = 0; i < release->files->len; i++)
    {
      SlwFile *file = slw_release_file (release, i);
      guint32 first = release->pieces->len;

      for (guint32 n = 0; n < file->n_pieces; n++)
        {
          renumbered[file->first_piece + n] = first + n;
          g_array_append_val (release->pieces,
                              g_array_index (unsorted, SlwPiece, file->first_piece + n));
        }
      file->first_piece = first;
    }

  for (guint i = 0; i < release->sources->len; i++)
    {
      SlwSource *source = slw_release_source (release, i);

      for (guint32 n = 0; n < source->n_yields; n++)
        source->yields[n].piece = renumbered[source->yields[n].piece];
    }
}

static gboolean
fail_collision (const char *path, const char *other, GError **error)
{
  return slw_fail (error, SLW_ERROR_UNSAFE_PATH, _("The path “%s” collides with “%s”"), path,
                   other);
}

/* No folder on the way to @path may be a file or a link. Those that it shares with the path before
 * it have been checked. */
static gboolean
check_folders (const SlwRelease *release, const char *path, const char *previous, GError **error)
{
  gsize shared = 0;

  while (path[shared] != '\0' && path[shared] == previous[shared])
    shared++;

  for (const char *slash = strchr (path + shared, '/'); slash != NULL;
       slash = strchr (slash + 1, '/'))
    {
      g_autofree char *folder = g_strndup (path, slash - path);
      guint32 other = slw_release_find (release, folder);

      if (other != SLW_NONE && slw_release_file (release, other)->type != SLW_FILE_FOLDER)
        return fail_collision (path, folder, error);
    }

  return TRUE;
}

static gboolean
file_is_well_formed (const SlwRelease *release, const SlwFile *file)
{
  if (file->type > SLW_FILE_FOLDER || (file->type == SLW_FILE_LINK) != (file->target != NULL))
    return FALSE;
  if (!slw_file_has_content (file))
    return file->n_pieces == 0;

  for (guint32 n = 0; n < file->n_pieces; n++)
    {
      const SlwPiece *piece = slw_release_piece (release, file->first_piece + n);

      if (piece->digest.kind > SLW_DIGEST_SHA256)
        return FALSE;
      if (file->n_pieces > 1
          && (piece->size > SLW_MAX_CHUNK_SIZE || !slw_digest_is_checkable (&piece->digest)))
        return FALSE;
    }

  return TRUE;
}

static gboolean
check_files (const SlwRelease *release, GError **error)
{
  const char *previous = "";
  guint64 total = 0;

  for (guint i = 0; i < release->files->len; i++)
    {
      const SlwFile *file = slw_release_file (release, i);

      if (!slw_path_check (file->path, error)
          || !check_folders (release, file->path, previous, error))
        return FALSE;
      if (g_str_equal (file->path, previous))
        return fail_collision (file->path, previous, error);
      if (!file_is_well_formed (release, file))
        return slw_fail (error, SLW_ERROR_FEED_INVALID, _("The entry for “%s” is malformed"),
                         file->path);
      if (file->target != NULL && !slw_path_check_link (file->path, file->target, error))
        return FALSE;

      if (file->size != SLW_SIZE_UNKNOWN)
        total += MIN (file->size, SLW_MAX_RELEASE_SIZE + 1);
      if (total > SLW_MAX_RELEASE_SIZE)
        return slw_fail (error, SLW_ERROR_TOO_LARGE,
                         _("The release is larger than the limit of 1 TB"));
      previous = file->path;
    }

  return TRUE;
}

/* The saved manifest is written at the top of the install like any file. */
static gboolean
check_manifest (const SlwRelease *release, GError **error)
{
  const char *name = release->manifest_name;
  g_autofree char *as_folder = NULL;

  if (name == NULL)
    return TRUE;
  if (!slw_path_check (name, error))
    return FALSE;
  if (strchr (name, '/') != NULL || release->manifest == NULL)
    return slw_fail (error, SLW_ERROR_FEED_INVALID, _("The entry for “%s” is malformed"), name);

  as_folder = g_strconcat (name, "/", NULL);
  for (guint i = 0; i < release->files->len; i++)
    {
      const char *path = slw_release_file (release, i)->path;

      if (g_str_equal (path, name) || g_str_has_prefix (path, as_folder))
        return fail_collision (path, name, error);
    }

  return TRUE;
}

static gboolean
yields_fit (const SlwRelease *release, const SlwSource *source)
{
  guint32 start = 0;

  for (guint32 n = 0; n < source->n_yields; n++)
    {
      const SlwYield *yield = &source->yields[n];
      const SlwPiece *piece;

      if (yield->piece >= release->pieces->len || yield->offset < start
          || yield->offset > source->decoded_size)
        return FALSE;

      piece = slw_release_piece (release, yield->piece);
      if (piece->size > source->decoded_size - yield->offset
          || !slw_digest_is_checkable (&piece->digest))
        return FALSE;
      start = yield->offset;
    }

  return TRUE;
}

static gboolean
needs_fit (const SlwRelease *base, const SlwSource *source)
{
  guint64 total = 0;

  for (guint32 n = 0; n < source->n_needs; n++)
    {
      if (base == NULL || source->needs[n] >= base->pieces->len)
        return FALSE;
      total += MIN (slw_release_piece (base, source->needs[n])->size, SLW_MAX_FRAME_SIZE + 1);
    }

  return total <= SLW_MAX_FRAME_SIZE;
}

static gboolean
source_fits (const SlwRelease *release, const SlwSource *source)
{
  if (source->address == NULL || source->estimate > SLW_MAX_RELEASE_SIZE)
    return FALSE;

  /* zstd adds far less than this to data that it cannot compress. */
  if (source->encoding == SLW_ENCODING_ZSTD)
    return source->decoded_size <= SLW_MAX_FRAME_SIZE && source->length > 0
           && source->length <= SLW_MAX_FRAME_SIZE + SLW_MAX_FRAME_SIZE / 16
           && source->offset <= SLW_MAX_RELEASE_SIZE && yields_fit (release, source)
           && needs_fit (release->base, source);

  return source->encoding == SLW_ENCODING_RAW && source->offset == 0 && source->n_needs == 0
         && (source->length <= SLW_MAX_RELEASE_SIZE || source->length == SLW_SIZE_UNKNOWN)
         && source->n_yields == 1 && source->yields[0].piece < release->pieces->len;
}

gboolean
slw_release_check_source (const SlwRelease *release, const SlwSource *source, GError **error)
{
  return source_fits (release, source)
         || slw_fail (error, SLW_ERROR_FEED_INVALID,
                      _("The release lists a download that does not fit its files"));
}

gboolean
slw_release_seal (SlwRelease *release, GError **error)
{
  if (release->files->len > SLW_MAX_FILES)
    return slw_fail (error, SLW_ERROR_TOO_LARGE,
                     _("The release has more files than the limit of %'u"), SLW_MAX_FILES);
  if (release->pieces->len > SLW_MAX_PIECES)
    return slw_fail (error, SLW_ERROR_TOO_LARGE,
                     _("The release has more chunks than the limit of %'u"), SLW_MAX_PIECES);

  for (guint i = 0; i < release->sources->len; i++)
    if (!slw_release_check_source (release, slw_release_source (release, i), error))
      return FALSE;

  if (!files_are_in_order (release))
    sort_files (release);

  return check_files (release, error) && check_manifest (release, error);
}
