/* The sink that stages what a site fetches, from the network or from the bundled copy. */
#include "core/error.h"
#include "install/piece-io.h"
#include "install/stage-private.h"
#include "install/staging-area.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

typedef struct
{
  SlwStage *stage;
  const SlwRelease *release;     /* the one being fetched: the target, or the bundled one */
  const SlwSource **raw_sources; /* by its pieces */
  guint64 *base_offsets;
} Fetch;

/* The group that a piece fills, if nothing else does. A frame may hold more than was asked for, and
 * may be retried. */
static guint32
claim (Fetch *fetch, guint32 piece)
{
  const SlwStage *stage = fetch->stage;
  guint32 group =
      slw_scan_find_group (stage->scan, &slw_release_piece (fetch->release, piece)->digest);

  if (group == SLW_NONE || stage->scan->places[group].path != NULL
      || !g_atomic_int_compare_and_exchange (&stage->claimed[group], FALSE, TRUE))
    return SLW_NONE;

  return group;
}

/* Two pieces with one digest and different sizes would leave a file of the wrong length. */
static gboolean
check_size (const SlwStage *stage, guint32 piece, guint64 size, GError **error)
{
  guint64 stated = slw_release_piece (stage->release, piece)->size;

  return stated == size || stated == SLW_SIZE_UNKNOWN
         || slw_fail (error, SLW_ERROR_FEED_INVALID, _("The entry for “%s” is malformed"),
                      slw_release_path_of_piece (stage->release, piece));
}

static gboolean
put (gpointer data, guint32 fetched, const guint8 *bytes, gsize size, GError **error)
{
  Fetch *fetch = data;
  SlwStage *stage = fetch->stage;
  guint32 group = claim (fetch, fetched);
  guint64 quick = group != SLW_NONE ? slw_quick_digest (bytes, size) : 0;

  for (guint32 piece = group; piece != SLW_NONE; piece = stage->scan->next_alike[piece])
    {
      g_auto (SlwFd) fd = -1;

      if (!check_size (stage, piece, size, error))
        return FALSE;

      fd = slw_stage_open (stage, piece, size, quick, error);
      if (fd < 0)
        return FALSE;
      if (!slw_fd_write_at (fd, bytes, size, stage->offsets[piece]))
        return slw_stage_fail_write (stage, piece, error);
      if (!slw_stage_mark_written (stage, piece, 1, fd, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
read_base (gpointer data, const SlwSource *source, guint8 *buffer, GError **error)
{
  Fetch *fetch = data;
  const SlwSurvey *installed = fetch->stage->scan->installed;
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (fetch->stage->request->dir->root);
  g_auto (SlwFd) fd = -1;
  guint32 open_file = SLW_NONE;

  for (guint32 n = 0; n < source->n_needs; n++)
    {
      guint32 need = source->needs[n];
      const SlwPiece *piece = slw_release_piece (installed->release, need);
      guint32 number = slw_release_file_of_piece (installed->release, need);
      const SlwFile *file = slw_release_file (installed->release, number);
      guint64 quick = installed->quick[need];

      if (number != open_file)
        {
          slw_fd_clear (&fd);
          fd = slw_cursor_open (&cursor, file->path, O_RDONLY, 0);
          open_file = number;
        }

      if (slw_fd_read_at (fd, buffer, piece->size, fetch->base_offsets[need])
              != (gssize) piece->size
          || !slw_piece_check (piece, buffer, piece->size, &quick))
        {
          g_atomic_int_set (&fetch->stage->local_damage, TRUE);
          return slw_fail (error, SLW_ERROR_DISK, _("“%s” changed while it was being read"),
                           file->path);
        }
      buffer += piece->size;
    }

  return TRUE;
}

static char *
dup_partial_name (const Fetch *fetch, guint32 piece)
{
  return slw_partial_name (fetch->release, fetch->raw_sources[piece]);
}

static int
open_partial (const Fetch *fetch, guint32 piece, int flags)
{
  g_autofree char *name = dup_partial_name (fetch, piece);
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (fetch->stage->request->dir->stage);

  return slw_cursor_open (&cursor, name, flags, 0666);
}

static gboolean
fail_partial (const Fetch *fetch, guint32 piece, GError **error)
{
  return slw_fail_errno (error, _("Could not write “%s”"),
                         slw_release_path_of_piece (fetch->release, piece));
}

static guint64
held (gpointer data, guint32 piece)
{
  g_auto (SlwFd) fd = open_partial (data, piece, O_RDONLY);
  struct stat info;

  return fd >= 0 && fstat (fd, &info) == 0 ? info.st_size : 0;
}

static gboolean
read_held (gpointer data, guint32 piece, guint64 offset, guint8 *buffer, gsize size, GError **error)
{
  g_auto (SlwFd) fd = open_partial (data, piece, O_RDONLY);

  return (fd >= 0 && slw_fd_read_at (fd, buffer, size, offset) == (gssize) size)
         || fail_partial (data, piece, error);
}

static gboolean
append (gpointer data, guint32 piece, guint64 offset, const guint8 *bytes, gsize size,
        GError **error)
{
  g_auto (SlwFd) fd = open_partial (data, piece, offset == 0 ? O_WRONLY | O_CREAT : O_WRONLY);

  if (fd < 0 || ((guint64) lseek (fd, 0, SEEK_END) > offset && ftruncate (fd, (off_t) offset) < 0)
      || !slw_fd_write_at (fd, bytes, size, offset))
    return fail_partial (data, piece, error);

  return TRUE;
}

/* The last file that is just this piece takes the partial file itself. The others get a copy. */
static gboolean
finish (gpointer data, guint32 fetched, guint64 size, guint64 quick, GError **error)
{
  Fetch *fetch = data;
  SlwStage *stage = fetch->stage;
  g_autofree char *name = dup_partial_name (fetch, fetched);
  g_auto (SlwFd) partial = open_partial (fetch, fetched, size == 0 ? O_RDWR | O_CREAT : O_RDWR);

  if (partial < 0 || ftruncate (partial, (off_t) size) < 0)
    return fail_partial (fetch, fetched, error);

  for (guint32 piece = claim (fetch, fetched); piece != SLW_NONE;
       piece = stage->scan->next_alike[piece])
    {
      guint32 number = slw_release_file_of_piece (stage->release, piece);
      gboolean takes_it = stage->scan->next_alike[piece] == SLW_NONE
                          && slw_release_file (stage->release, number)->n_pieces == 1;
      g_auto (SlwFd) fd = -1;

      if (!check_size (stage, piece, size, error))
        return FALSE;

      fd = takes_it ? slw_stage_open_renamed (stage, piece, size, quick, name, error)
                    : slw_stage_open (stage, piece, size, quick, error);
      if (fd < 0)
        return FALSE;
      if (!takes_it && !slw_fd_copy (partial, 0, fd, stage->offsets[piece], size, NULL))
        return slw_stage_fail_write (stage, piece, error);
      if (!slw_stage_mark_written (stage, piece, 1, fd, error))
        return FALSE;
    }

  unlinkat (stage->request->dir->stage, name, 0);
  return TRUE;
}

gboolean
slw_stage_fetch (SlwStage *stage, SlwSite *site, const SlwRelease *release, GPtrArray *sources,
                 GPtrArray *failed, GError **error)
{
  static const SlwSink sink = {
    .put = put,
    .read_base = read_base,
    .append = append,
    .finish = finish,
    .held = held,
    .read_held = read_held,
  };
  g_autofree const SlwSource **raw_sources = g_new0 (const SlwSource *, release->pieces->len);
  g_autofree guint64 *base_offsets =
      release->base != NULL ? slw_release_dup_offsets (release->base) : NULL;
  Fetch fetch = { stage, release, raw_sources, base_offsets };

  for (guint i = 0; i < sources->len; i++)
    {
      const SlwSource *source = sources->pdata[i];

      if (source->encoding == SLW_ENCODING_RAW)
        raw_sources[source->yields[0].piece] = source;
    }

  return slw_site_fetch (site, release, sources, &sink, &fetch, stage->request->progress, failed,
                         stage->cancellable, error);
}
