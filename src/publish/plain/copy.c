#include "publish/plain/copy.h"

#include "core/error.h"
#include "core/folder.h"
#include "core/parallel.h"
#include "core/path.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>

#define BLOCK_SIZE (256 * 1024)
#define BATCH 8
#define INCOMING SLW_STATE_FOLDER "-incoming"

typedef struct
{
  int build;
  int site;
  int incoming;
  GArray *files;
  gboolean *copied;
  SlwProgress *progress;
  GCancellable *cancellable;
} Job;

static SlwPlainFile *
get_file (const Job *job, gsize number)
{
  return &g_array_index (job->files, SlwPlainFile, number);
}

static const char *
get_place (const SlwPlainFile *file)
{
  return file->place ? file->place : file->path;
}

/* Hashes all of @from, and writes it to @to unless that is -1. */
static gboolean
pass_through (const Job *job, const SlwPlainFile *file, int from, int to, SlwProgress *progress,
              SlwDigest *digest, GError **error)
{
  g_autoptr (SlwHasher) hasher = slw_hasher_new (file->digest.kind);
  g_autofree guint8 *block = g_malloc (BLOCK_SIZE);
  guint64 offset = 0;
  guint64 quick;

  for (gssize size = BLOCK_SIZE; size == BLOCK_SIZE; offset += size)
    {
      if (g_cancellable_set_error_if_cancelled (job->cancellable, error))
        return FALSE;
      size = from < 0 ? -1 : slw_fd_read_at (from, block, BLOCK_SIZE, offset);
      if (size < 0)
        return slw_fail_errno (error, _("Could not read “%s”"), file->path);
      if (to >= 0 && !slw_fd_write_at (to, block, size, offset))
        return slw_fail_errno (error, _("Could not write “%s”"), get_place (file));
      slw_hasher_update (hasher, block, size);
      slw_progress_advance (progress, size);
    }
  *digest = slw_hasher_finish (hasher, &quick);
  return TRUE;
}

/* It follows a link, which the build has checked to stay inside it. */
static int
open_source (const Job *job, const SlwPlainFile *file)
{
  return openat (job->build, file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static gboolean
hash_file (gsize number, guint worker, gpointer data, GError **error)
{
  const Job *job = data;
  SlwPlainFile *file = get_file (job, number);
  g_auto (SlwFd) from = open_source (job, file);

  if (!pass_through (job, file, from, -1, job->progress, &file->digest, error))
    return FALSE;
  slw_progress_add_files (job->progress, 1);
  return TRUE;
}

static gboolean
run (Job *job, SlwPhase phase, SlwParallelFunc func, GError **error)
{
  SlwSample start = { .phase = phase, .files_total = job->files->len };

  for (guint i = 0; i < job->files->len; i++)
    start.total += get_file (job, i)->size;
  slw_progress_begin (job->progress, start);
  return slw_parallel_for (job->files->len, BATCH, slw_n_workers (), func, job, job->cancellable,
                           error);
}

gboolean
slw_plain_hash_files (int build, GArray *files, SlwProgress *progress, GCancellable *cancellable,
                      GError **error)
{
  Job job = { .build = build, .files = files, .progress = progress, .cancellable = cancellable };

  return run (&job, SLW_PHASE_READING, hash_file, error);
}

/* Leaves @info zero if the site has no such file. */
static gboolean
site_has (const Job *job, const SlwPlainFile *file, struct stat *info)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (job->site);
  g_auto (SlwFd) fd = slw_cursor_open (&cursor, get_place (file), O_RDONLY, 0);
  SlwDigest digest;

  return fd >= 0 && fstat (fd, info) == 0 && S_ISREG (info->st_mode)
         && (guint64) info->st_size == file->size
         && pass_through (job, file, fd, -1, NULL, &digest, NULL)
         && slw_digest_equal (&digest, &file->digest);
}

static gboolean
copy_file (const Job *job, gsize number, time_t replaced_time, GError **error)
{
  const SlwPlainFile *file = get_file (job, number);
  g_autofree char *name = g_strdup_printf ("%" G_GSIZE_FORMAT, number);
  g_auto (SlwFd) to = openat (job->incoming, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  SlwDigest digest;

  if (to < 0)
    return slw_fail_errno (error, _("Could not write “%s”"), get_place (file));

  g_auto (SlwFd) from = open_source (job, file);
  if (!pass_through (job, file, from, to, job->progress, &digest, error))
    return FALSE;
  if (!slw_digest_equal (&digest, &file->digest))
    return slw_fail (error, SLW_ERROR_BUILD, _("“%s” changed while it was being published."),
                     file->path);

  /* Servers make a file's validators from its time in whole seconds, so that must move on. */
  if (replaced_time >= time (NULL) - 1)
    futimens (to,
              (struct timespec[]){ { .tv_nsec = UTIME_OMIT }, { .tv_sec = replaced_time + 1 } });
  return TRUE;
}

static gboolean
bring_file (gsize number, guint worker, gpointer data, GError **error)
{
  const Job *job = data;
  const SlwPlainFile *file = get_file (job, number);
  struct stat info = { 0 };

  job->copied[number] = !site_has (job, file, &info);
  if (!job->copied[number])
    slw_progress_adjust (job->progress, (gint64) file->size, 0);
  else if (!copy_file (job, number, info.st_mtime, error))
    return FALSE;
  slw_progress_add_files (job->progress, 1);
  return TRUE;
}

/* A file of an earlier release may stand where a folder is needed now, or the reverse. It may also
 * be something of the studio's, so it is renamed rather than deleted. */
static void
clear_the_way (SlwCursor *cursor, const char *place, GPtrArray *remarks)
{
  for (const char *end = place; *end != '\0';)
    {
      end = strchrnul (end + 1, '/');

      g_autofree char *path = g_strndup (place, end - place);
      struct stat info;
      if (!slw_cursor_stat (cursor, path, &info) || S_ISDIR (info.st_mode) == (*end == '/'))
        continue;

      g_autofree char *aside =
          g_strdup_printf ("%s.old-%" G_GINT64_FORMAT, path, g_get_real_time ());
      int parent = slw_cursor_parent (cursor, path, FALSE);
      if (renameat (parent, slw_path_name (path), parent, slw_path_name (aside)) == 0)
        g_ptr_array_add (
            remarks,
            g_strdup_printf (_("Renamed “%s” in the site to “%s”, because it was in the way."),
                             path, aside));
      return;
    }
}

static gboolean
move_in (const Job *job, SlwCursor *cursor, gsize number)
{
  const char *place = get_place (get_file (job, number));
  g_autofree char *name = g_strdup_printf ("%" G_GSIZE_FORMAT, number);
  int parent = slw_cursor_parent (cursor, place, TRUE);

  return parent >= 0 && renameat (job->incoming, name, parent, slw_path_name (place)) == 0;
}

static gboolean
move_all_in (const Job *job, GPtrArray *remarks, GError **error)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (job->site);

  if (syncfs (job->incoming) < 0)
    return slw_fail_errno (error, _("Could not write “%s”"), INCOMING);

  for (guint i = 0; i < job->files->len; i++)
    {
      const char *place = get_place (get_file (job, i));

      if (!job->copied[i] || move_in (job, &cursor, i))
        continue;
      clear_the_way (&cursor, place, remarks);
      if (!move_in (job, &cursor, i))
        return slw_fail_errno (error, _("Could not write “%s”"), place);
    }
  return TRUE;
}

gboolean
slw_plain_copy_files (int build, int site, GArray *files, gboolean *copied, GPtrArray *remarks,
                      SlwProgress *progress, GCancellable *cancellable, GError **error)
{
  g_auto (SlwFd) incoming =
      slw_folder_remove (site, INCOMING) ? slw_folder_open (site, INCOMING, TRUE) : -1;
  Job job = { build, site, incoming, files, NULL, progress, cancellable };

  if (incoming < 0)
    return slw_fail_errno (error, _("Could not write “%s”"), INCOMING);

  job.copied = copied;
  gboolean done =
      run (&job, SLW_PHASE_COPYING, bring_file, error) && move_all_in (&job, remarks, error);
  slw_folder_remove (site, INCOMING);
  return done;
}
