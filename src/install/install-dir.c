#include "install/install-dir.h"

#include "core/error.h"
#include "core/path.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <unistd.h>

#define STAGE_FOLDER "stage"
#define UPDATER_LOCK "lock"
#define GAME_LOCK "game.lock"

/* A check holds the updater's lock for a moment, which is no reason to fail an update. */
#define LOCK_ATTEMPTS 25
#define LOCK_PAUSE (20 * G_TIME_SPAN_MILLISECOND)

static void
close_folders (SlwInstallDir *dir)
{
  slw_fd_clear (&dir->stage);
  slw_fd_clear (&dir->state);
  slw_fd_clear (&dir->root);
}

static gboolean
open_folders (SlwInstallDir *dir, gboolean create)
{
  close_folders (dir);
  if (create && g_mkdir_with_parents (dir->path, 0777) < 0)
    return FALSE;

  dir->root = open (dir->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (dir->root >= 0)
    dir->state = slw_folder_open (dir->root, SLW_STATE_FOLDER, create);
  if (dir->state >= 0)
    dir->stage = slw_folder_open (dir->state, STAGE_FOLDER, create);

  return dir->stage >= 0 || (!create && errno == ENOENT);
}

/* A copy from a disc or a backup may have made every file read-only, in folders that are not. */
static int
open_lock (const SlwInstallDir *dir, const char *name, int flags)
{
  struct stat info;

  if ((flags & O_RDWR) && faccessat (dir->state, ".", W_OK, 0) == 0
      && fstatat (dir->state, name, &info, AT_SYMLINK_NOFOLLOW) == 0 && !(info.st_mode & S_IWUSR))
    fchmodat (dir->state, name, (info.st_mode & 0666) | S_IWUSR, 0);

  return openat (dir->state, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
}

/* The generation is the lock file's size, which can grow even on a full disk. */
static gint64
read_generation (const SlwInstallDir *dir)
{
  g_auto (SlwFd) fd = dir->state >= 0 ? open_lock (dir, UPDATER_LOCK, O_RDONLY) : -1;

  if (fd < 0)
    return 0;

  return flock (fd, LOCK_SH | LOCK_NB) == 0 ? lseek (fd, 0, SEEK_END) : -1;
}

SlwInstallDir *
slw_install_dir_open (const char *path, GError **error)
{
  g_autoptr (SlwInstallDir) dir = g_new0 (SlwInstallDir, 1);

  dir->path = g_strdup (path);
  dir->root = dir->state = dir->stage = dir->lock = -1;

  if (!open_folders (dir, FALSE))
    {
      slw_fail_errno (error, _("Could not open the game’s folder “%s”"), path);
      return NULL;
    }

  dir->generation = read_generation (dir);
  return g_steal_pointer (&dir);
}

void
slw_install_dir_free (SlwInstallDir *dir)
{
  slw_install_dir_unlock (dir);
  close_folders (dir);
  g_free (dir->path);
  g_free (dir);
}

gboolean
slw_install_dir_fail_write (const SlwInstallDir *dir, GError **error)
{
  return slw_fail_errno (error, _("Could not write to the game’s folder “%s”"), dir->path);
}

gboolean
slw_install_dir_lock (SlwInstallDir *dir, gboolean *disturbed, GError **error)
{
  g_auto (SlwFd) fd =
      open_folders (dir, TRUE) ? open_lock (dir, UPDATER_LOCK, O_RDWR | O_CREAT) : -1;
  struct stat info;

  if (fd < 0)
    return slw_install_dir_fail_write (dir, error);

  for (guint attempt = 1; flock (fd, LOCK_EX | LOCK_NB) < 0; attempt++)
    {
      if (errno != EWOULDBLOCK)
        return slw_install_dir_fail_write (dir, error);
      if (attempt == LOCK_ATTEMPTS)
        return slw_fail (error, SLW_ERROR_BUSY, _("Another launcher is updating “%s”"), dir->path);
      g_usleep (LOCK_PAUSE);
    }

  if (fstat (fd, &info) < 0 || ftruncate (fd, info.st_size + 1) < 0)
    return slw_install_dir_fail_write (dir, error);
  if (info.st_nlink == 0)
    return slw_fail (error, SLW_ERROR_BUSY, _("Another launcher is updating “%s”"), dir->path);

  if (disturbed != NULL)
    *disturbed = info.st_size != dir->generation;
  dir->generation = info.st_size + 1;
  dir->lock = g_steal_fd (&fd);

  return TRUE;
}

void
slw_install_dir_unlock (SlwInstallDir *dir)
{
  slw_fd_clear (&dir->lock);
}

gboolean
slw_install_dir_lock_for_game (SlwInstallDir *dir, SlwFd *fd, GError **error)
{
  *fd = open_lock (dir, GAME_LOCK, O_RDONLY | O_CREAT);
  if (*fd >= 0 && flock (*fd, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK)
    {
      slw_fd_clear (fd);
      return slw_fail (error, SLW_ERROR_BUSY, _("Another launcher is updating “%s”"), dir->path);
    }

  return TRUE;
}

gboolean
slw_install_dir_lock_out_game (SlwInstallDir *dir, SlwFd *fd, GError **error)
{
  *fd = open_lock (dir, GAME_LOCK, O_RDWR | O_CREAT);
  if (*fd >= 0 && flock (*fd, LOCK_EX | LOCK_NB) == 0)
    return TRUE;

  slw_fd_clear (fd);
  if (errno != EWOULDBLOCK)
    return slw_install_dir_fail_write (dir, error);

  return slw_fail (error, SLW_ERROR_BUSY,
                   _("The game is running. Its files can be changed once it has ended."));
}

guint32
slw_install_dir_get_filesystem (const SlwInstallDir *dir)
{
  struct statfs filesystem;

  return fstatfs (dir->root, &filesystem) == 0 ? (guint32) filesystem.f_type : 0;
}

gboolean
slw_install_dir_needs_fsync (const SlwInstallDir *dir)
{
  return slw_install_dir_get_filesystem (dir) == FUSE_SUPER_MAGIC;
}

gboolean
slw_install_dir_remove (SlwInstallDir *dir, GError **error)
{
  /* FUSE and NFS keep a hidden stand-in for a removed file that is still open. */
  slw_install_dir_unlock (dir);
  if (!slw_folder_remove (dir->root, SLW_STATE_FOLDER))
    return slw_install_dir_fail_write (dir, error);

  close_folders (dir);
  rmdir (dir->path);
  return TRUE;
}

char *
slw_find_blocker (SlwCursor *cursor, const char *path)
{
  if (slw_cursor_parent (cursor, path, FALSE) >= 0 || errno != ENOTDIR)
    return NULL;

  for (const char *slash = strchr (path, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
    {
      g_autofree char *folder = g_strndup (path, slash - path);
      struct stat info;

      if (slw_cursor_stat (cursor, folder, &info) && !S_ISDIR (info.st_mode))
        return g_steal_pointer (&folder);
    }

  return NULL;
}

gboolean
slw_is_outward_link (SlwCursor *cursor, const char *path)
{
  g_autofree char *target = slw_cursor_read_link (cursor, path);

  return target != NULL && !slw_path_check_link (path, target, NULL);
}
