/* A large file is cut into stretches, and each is chunked as if a chunk began at its start. Chunk
 * boundaries follow the content, so the true ones soon fall in step with those; the few chunks in
 * between are made when the stretches are joined. The result is that of one pass. */
#include "publish/split.h"

#include "core/error.h"
#include "core/parallel.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>

#define STRETCH_SIZE ((guint64) 32 * 1024 * 1024)

typedef struct
{
  const SlwBuildFile *file;
  guint64 start;
  GArray *pieces; /* SlwPiece: those that begin in the stretch */
} Stretch;

typedef struct
{
  SlwDraft *draft;
  GArray *stretches;
} Split;

gboolean
slw_fail_build_changed (const char *path, GError **error)
{
  return slw_fail (error, SLW_ERROR_BUILD, _("“%s” changed while it was being published"), path);
}

static void
stretch_clear (gpointer data)
{
  g_clear_pointer (&((Stretch *) data)->pieces, g_array_unref);
}

static gboolean
add_piece (const guint8 *chunk, gsize size, guint64 offset, gpointer pieces, GError **error)
{
  SlwPiece piece = { .size = size, .digest = slw_digest_compute (SLW_DIGEST_SHA256, chunk, size) };

  g_array_append_val (pieces, piece);
  return TRUE;
}

static GArray *
split_range (const SlwDraft *draft, guint worker, const char *path, guint64 start, guint64 stop,
             GError **error)
{
  g_auto (SlwFd) fd = slw_cursor_open (&draft->cursors[worker], path, O_RDONLY, 0);
  g_autoptr (GArray) pieces = NULL;

  if (fd < 0)
    {
      slw_fail_errno (error, _("Could not read “%s”"), path);
      return NULL;
    }

  pieces = g_array_sized_new (FALSE, FALSE, sizeof (SlwPiece), 1);
  if (slw_chunker_split_range (&draft->release->chunker, fd, start, stop, add_piece, pieces,
                               draft->cancellable, error))
    return g_steal_pointer (&pieces);

  g_prefix_error (error, "%s: ", path);
  return NULL;
}

static guint64
get_stop (const Stretch *stretch)
{
  return MIN (stretch->start + STRETCH_SIZE, stretch->file->size);
}

static gboolean
split_stretch (gsize item, guint worker, gpointer data, GError **error)
{
  Split *split = data;
  Stretch *stretch = &g_array_index (split->stretches, Stretch, item);

  stretch->pieces = split_range (split->draft, worker, stretch->file->path, stretch->start,
                                 get_stop (stretch), error);
  slw_progress_advance (split->draft->progress, get_stop (stretch) - stretch->start);
  slw_progress_add_files (split->draft->progress, stretch->start == 0);
  return stretch->pieces != NULL;
}

/* Carries the last file of the release on to the end of @stretch. */
static gboolean
join_stretch (SlwDraft *draft, const Stretch *stretch, GError **error)
{
  SlwRelease *release = draft->release;
  const SlwFile *file = slw_release_file (release, release->files->len - 1);
  guint64 offset = stretch->start;
  guint next = 0;

  while (file->size < get_stop (stretch))
    {
      g_autoptr (GArray) bridge = NULL;
      const SlwPiece *piece;

      for (; next < stretch->pieces->len && offset < file->size; next++)
        offset += g_array_index (stretch->pieces, SlwPiece, next).size;

      if (next < stretch->pieces->len && offset == file->size)
        piece = &g_array_index (stretch->pieces, SlwPiece, next);
      else
        {
          bridge = split_range (draft, 0, file->path, file->size, file->size + 1, error);
          if (bridge == NULL)
            return FALSE;
          if (bridge->len == 0)
            return slw_fail_build_changed (file->path, error);
          piece = &g_array_index (bridge, SlwPiece, 0);
        }
      slw_release_add_piece (release, piece->size, &piece->digest);
    }

  return file->size <= stretch->file->size || slw_fail_build_changed (file->path, error);
}

static gboolean
join (const Split *split, const SlwBuild *build, GError **error)
{
  const GArray *stretches = split->stretches;
  guint next = 0;

  for (guint i = 0; i < build->files->len; i++)
    {
      const SlwBuildFile *file = &g_array_index (build->files, SlwBuildFile, i);

      slw_release_add_file (split->draft->release, file->path, file->type, file->target);
      for (; next < stretches->len && g_array_index (stretches, Stretch, next).file == file; next++)
        if (!join_stretch (split->draft, &g_array_index (stretches, Stretch, next), error))
          return FALSE;
    }
  return TRUE;
}

gboolean
slw_split_build (SlwDraft *draft, const SlwBuild *build, GError **error)
{
  g_autoptr (GArray) stretches = g_array_new (FALSE, FALSE, sizeof (Stretch));
  Split split = { .draft = draft, .stretches = stretches };
  SlwSample work = { .phase = SLW_PHASE_READING };

  g_array_set_clear_func (stretches, stretch_clear);
  for (guint i = 0; i < build->files->len; i++)
    {
      Stretch stretch = { .file = &g_array_index (build->files, SlwBuildFile, i) };

      work.total += stretch.file->size;
      work.files_total += stretch.file->size > 0;
      if (work.total > SLW_MAX_RELEASE_SIZE)
        return slw_fail (error, SLW_ERROR_TOO_LARGE,
                         _("The release is larger than the limit of 1 TB"));

      for (; stretch.start < stretch.file->size; stretch.start += STRETCH_SIZE)
        g_array_append_val (stretches, stretch);
    }

  slw_progress_begin (draft->progress, work);
  return slw_parallel_for (stretches->len, 1 + stretches->len / 4096, draft->n_workers,
                           split_stretch, &split, draft->cancellable, error)
         && join (&split, build, error);
}
