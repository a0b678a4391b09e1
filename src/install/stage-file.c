/* The life of one staged file, from its creation to its record. */
#include "core/error.h"
#include "install/piece-io.h"
#include "install/stage-private.h"
#include "install/staging-area.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <unistd.h>

static gboolean
fail_write (const SlwStage *stage, guint32 number, GError **error)
{
  return slw_fail_errno (error, _("Could not write “%s”"),
                         slw_release_file (stage->release, number)->path);
}

gboolean
slw_stage_fail_write (const SlwStage *stage, guint32 piece, GError **error)
{
  return fail_write (stage, slw_release_file_of_piece (stage->release, piece), error);
}

/* A file is created once only. If it vanished later, a new one would have holes where the earlier
 * pieces were. */
static int
open_file (SlwStage *stage, guint32 number, GError **error)
{
  const SlwFile *file = slw_release_file (stage->release, number);
  int create = g_atomic_int_get (&stage->exists[number]) ? 0 : O_CREAT;
  int fd = openat (stage->request->dir->stage, stage->scan->staged_names[number],
                   O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | create,
                   file->type == SLW_FILE_EXECUTABLE ? 0777 : 0666);

  if (fd >= 0)
    g_atomic_int_set (&stage->exists[number], TRUE);
  else
    fail_write (stage, number, error);

  return fd;
}

static guint32
note_piece (SlwStage *stage, guint32 piece, guint64 size, guint64 quick)
{
  guint32 number = slw_release_file_of_piece (stage->release, piece);
  char **name = &stage->scan->staged_names[number];

  stage->scan->target->quick[piece] = quick;
  if (slw_release_piece (stage->release, piece)->size == SLW_SIZE_UNKNOWN)
    slw_release_learn_size (stage->release, piece, size);

  if (!slw_digest_is_checkable (&slw_release_piece (stage->release, piece)->digest))
    {
      unlinkat (stage->request->dir->stage, *name, 0);
      g_free (*name);
      *name = slw_staged_name (stage->release, slw_release_file (stage->release, number), quick);
      g_atomic_int_set (&stage->exists[number], FALSE);
    }

  return number;
}

int
slw_stage_open (SlwStage *stage, guint32 piece, guint64 size, guint64 quick, GError **error)
{
  return open_file (stage, note_piece (stage, piece, size, quick), error);
}

int
slw_stage_open_renamed (SlwStage *stage, guint32 piece, guint64 size, guint64 quick,
                        const char *name, GError **error)
{
  guint32 number = note_piece (stage, piece, size, quick);
  int folder = stage->request->dir->stage;

  if (renameat (folder, name, folder, stage->scan->staged_names[number]) < 0)
    {
      fail_write (stage, number, error);
      return -1;
    }

  return open_file (stage, number, error);
}

static void
count_file (SlwStage *stage)
{
  g_mutex_lock (&stage->mutex);
  stage->files_done++;
  slw_progress_add_files (stage->request->progress, 1);
  g_mutex_unlock (&stage->mutex);
}

/* Files of one size must not share a time, or one that is moved over another would pass for it. The
 * fraction of a second follows the content. */
static struct timespec
choose_time (const SlwStage *stage, const SlwFile *file)
{
  const guint64 *quick = stage->scan->target->quick + file->first_piece;
  guint64 microseconds = slw_quick_digest (quick, file->n_pieces * sizeof *quick) % G_USEC_PER_SEC;

  return (struct timespec){ .tv_sec = stage->time.tv_sec, .tv_nsec = (long) microseconds * 1000 };
}

static gboolean
finish_file (SlwStage *stage, guint32 number, int fd, GError **error)
{
  SlwFile *file = slw_release_file (stage->release, number);
  const struct timespec time = choose_time (stage, file);
  const struct timespec times[] = { time, time };
  gboolean resumed = stage->scan->staged->states[number] != SLW_STATE_UNSEEN;
  struct stat info;

  if (stage->release->modeless && slw_fd_is_program (fd))
    file->type = SLW_FILE_EXECUTABLE;

  if (resumed && ftruncate (fd, (off_t) file->size) < 0)
    return fail_write (stage, number, error);
  if (!stage->request->ignore_modes && (resumed || file->type == SLW_FILE_EXECUTABLE)
      && !slw_fd_set_executable (fd, file->type == SLW_FILE_EXECUTABLE))
    return fail_write (stage, number, error);
  if (stage->fsync_each && fsync (fd) < 0)
    return fail_write (stage, number, error);

  /* Where the time cannot be set, the record is unsure and the next start hashes the file. */
  futimens (fd, times);
  if (fstat (fd, &info) < 0)
    return fail_write (stage, number, error);

  slw_record_set_stat (&stage->scan->target->records[number], &info);
  count_file (stage);
  return TRUE;
}

gboolean
slw_stage_mark_written (SlwStage *stage, guint32 piece, guint32 n_pieces, int fd, GError **error)
{
  guint32 number = slw_release_file_of_piece (stage->release, piece);

  return g_atomic_int_add (&stage->remaining[number], -(int) n_pieces) != (int) n_pieces
         || finish_file (stage, number, fd, error);
}

static gboolean
make_link (SlwStage *stage, guint32 number, GError **error)
{
  const SlwFile *file = slw_release_file (stage->release, number);
  const char *name = stage->scan->staged_names[number];
  int folder = stage->request->dir->stage;

  if (slw_folder_remove (folder, name) && symlinkat (file->target, folder, name) == 0)
    return TRUE;
  if (errno != EPERM && errno != ENOSYS && errno != EOPNOTSUPP)
    return fail_write (stage, number, error);

  return slw_fail (error, SLW_ERROR_FILESYSTEM,
                   _("The drive of “%s” cannot hold symbolic links, and “%s” is one"),
                   stage->request->dir->path, file->path);
}

gboolean
slw_stage_start_file (SlwStage *stage, guint32 number, GError **error)
{
  const SlwFile *file = slw_release_file (stage->release, number);
  const SlwSurvey *staged = stage->scan->staged;
  g_auto (SlwFd) fd = -1;

  if (file->type == SLW_FILE_LINK && !make_link (stage, number, error))
    return FALSE;
  if (!slw_file_has_content (file) || !slw_scan_must_write (stage->scan, number))
    {
      count_file (stage);
      return TRUE;
    }

  for (guint32 piece = file->first_piece; piece < file->first_piece + file->n_pieces; piece++)
    if (staged->found[piece])
      {
        stage->scan->target->quick[piece] = staged->quick[piece];
        stage->exists[number] = TRUE;
      }
    else
      stage->remaining[number]++;

  /* Nothing in it is of use, and it may be no regular file, or one that cannot be opened. */
  if (!stage->exists[number] && staged->states[number] != SLW_STATE_UNSEEN)
    slw_folder_remove (stage->request->dir->stage, stage->scan->staged_names[number]);

  if (stage->remaining[number] > 0)
    return TRUE;

  fd = open_file (stage, number, error);
  return fd >= 0 && finish_file (stage, number, fd, error);
}
