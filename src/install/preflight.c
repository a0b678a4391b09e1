#include "install/preflight.h"

#include "core/error.h"
#include "core/path.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <unistd.h>

#define PROBE "probe"
#define PROBE_IN_CAPITALS "PROBE"
#define RESERVED_ON_FAT "\"*:<>?|"

typedef struct
{
  gboolean stores_modes;
  gboolean can_run;
  gboolean ignores_case;
  gboolean reserves_characters;
  guint64 max_file_size;
} Abilities;

guint64
slw_preflight_free_space (const char *path)
{
  g_autofree char *parent = NULL;
  struct statvfs drive;

  /* Some filesystems report no size at all, which must not read as a full disk. */
  if (statvfs (path, &drive) == 0)
    return drive.f_blocks > 0 ? (guint64) drive.f_bavail * drive.f_frsize : G_MAXINT64;

  parent = g_path_get_dirname (path);
  return g_str_equal (parent, path) ? 0 : slw_preflight_free_space (parent);
}

static int
create_probe (const SlwInstallDir *dir, const char *name)
{
  unlinkat (dir->state, name, 0);
  return openat (dir->state, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

static gboolean
is_executable_after (int fd, mode_t mode)
{
  struct stat info;

  /* Some filesystems refuse, and others agree and do nothing. */
  fchmod (fd, mode);
  return fstat (fd, &info) == 0 && (info.st_mode & S_IXUSR) != 0;
}

static gboolean
reserves_characters (const SlwInstallDir *dir)
{
  g_auto (SlwFd) fd = create_probe (dir, PROBE RESERVED_ON_FAT);

  if (fd < 0)
    return errno == EINVAL || errno == ENOENT || errno == EILSEQ;

  slw_fd_clear (&fd);
  unlinkat (dir->state, PROBE RESERVED_ON_FAT, 0);
  return FALSE;
}

static gboolean
probe (const SlwInstallDir *dir, Abilities *abilities, GError **error)
{
  g_auto (SlwFd) fd = faccessat (dir->root, ".", W_OK, 0) == 0 ? create_probe (dir, PROBE) : -1;
  struct statfs drive;
  struct rlimit limit;
  struct stat info;

  if (fd < 0 || fstatfs (fd, &drive) < 0)
    return slw_install_dir_fail_write (dir, error);

  abilities->can_run = is_executable_after (fd, 0700);
  abilities->stores_modes = abilities->can_run && !is_executable_after (fd, 0600);
  abilities->can_run = abilities->can_run && !(drive.f_flags & ST_NOEXEC);
  abilities->ignores_case =
      fstatat (dir->state, PROBE_IN_CAPITALS, &info, AT_SYMLINK_NOFOLLOW) == 0;
  slw_fd_clear (&fd);
  unlinkat (dir->state, PROBE, 0);

  abilities->reserves_characters = reserves_characters (dir);
  abilities->max_file_size = drive.f_type == MSDOS_SUPER_MAGIC ? G_MAXUINT32 : G_MAXINT64;
  if (getrlimit (RLIMIT_FSIZE, &limit) == 0)
    abilities->max_file_size = MIN (abilities->max_file_size, limit.rlim_cur);

  return TRUE;
}

static gboolean
leads_out (const SlwInstallDir *dir, SlwCursor *cursor, const char *path)
{
  g_autofree char *link = g_build_filename (dir->path, path, NULL);
  g_autofree char *destination = realpath (link, NULL);
  g_autofree char *root = realpath (dir->path, NULL);

  /* The other drive may not be there now. */
  if (destination == NULL || root == NULL)
    return slw_is_outward_link (cursor, path);

  return !g_str_equal (destination, root) && !slw_path_is_below (destination, root);
}

/* A player may have moved a folder to another drive and left a link. Replacing the link would
 * surprise them, and following it would write outside the install. */
static gboolean
check_way (const SlwInstallDir *dir, const SlwScan *scan, SlwCursor *cursor, const char *path,
           GError **error)
{
  g_autofree char *blocker = slw_find_blocker (cursor, path);
  guint32 number = SLW_NONE;

  if (blocker == NULL)
    return TRUE;

  if (scan->installed != NULL)
    number = slw_release_find (scan->installed->release, blocker);
  if (number != SLW_NONE
      && slw_release_file (scan->installed->release, number)->type != SLW_FILE_FOLDER
      && slw_state_has_content (scan->installed->states[number]))
    return TRUE;

  return !leads_out (dir, cursor, blocker)
         || slw_fail (
             error, SLW_ERROR_UNSAFE_PATH,
             _("“%s” is a link that leads out of the game’s folder, so “%s” cannot be written"),
             blocker, path);
}

static gboolean
check_file (const SlwInstallDir *dir, const SlwFile *file, const Abilities *abilities,
            GError **error)
{
  if (file->size != SLW_SIZE_UNKNOWN && file->size > abilities->max_file_size)
    return slw_fail (error, SLW_ERROR_FILESYSTEM,
                     _("The drive of “%s” cannot hold a file as large as “%s”"), dir->path,
                     file->path);
  if (abilities->reserves_characters && strpbrk (file->path, RESERVED_ON_FAT) != NULL)
    return slw_fail (error, SLW_ERROR_FILESYSTEM,
                     _("The drive of “%s” cannot hold a file named “%s”"), dir->path, file->path);

  return TRUE;
}

static gboolean
check_case (const SlwInstallDir *dir, const SlwSurvey *target, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < target->release->files->len; i++)
    if (target->states[i] != SLW_STATE_UNSEEN)
      {
        const char *path = slw_release_file (target->release, i)->path;
        g_autofree char *folded = g_utf8_casefold (path, -1);
        const char *other = g_hash_table_lookup (seen, folded);

        if (other != NULL)
          return slw_fail (error, SLW_ERROR_FILESYSTEM,
                           _("The drive of “%s” cannot tell “%s” from “%s”"), dir->path, path,
                           other);
        g_hash_table_insert (seen, g_steal_pointer (&folded), (gpointer) path);
      }

  return TRUE;
}

static gboolean
check_space (const SlwInstallDir *dir, guint64 space, GError **error)
{
  guint64 free_space = slw_preflight_free_space (dir->path);
  g_autofree char *needed = g_format_size (space);
  g_autofree char *available = g_format_size (free_space);

  return space <= free_space
         || slw_fail (error, SLW_ERROR_NO_SPACE,
                      _("There is not enough space in “%s”: %s is needed, and %s is free"),
                      dir->path, needed, available);
}

gboolean
slw_preflight (const SlwInstallDir *dir, const SlwScan *scan, guint64 space, gboolean runs_here,
               gboolean *ignore_modes, GError **error)
{
  const SlwRelease *release = scan->target->release;
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (dir->root);
  Abilities abilities = { 0 };

  if (!check_space (dir, space, error) || !probe (dir, &abilities, error))
    return FALSE;

  if (runs_here && !abilities.can_run)
    return slw_fail (
        error, SLW_ERROR_NO_EXEC,
        _("Programs cannot be run from “%s”: its drive is mounted noexec, or cannot mark "
          "a file as executable"),
        dir->path);

  for (guint i = 0; i < release->files->len; i++)
    if (slw_scan_must_write (scan, i)
        && (!check_file (dir, slw_release_file (release, i), &abilities, error)
            || !check_way (dir, scan, &cursor, slw_release_file (release, i)->path, error)))
      return FALSE;

  *ignore_modes = !abilities.stores_modes;
  return !abilities.ignores_case || check_case (dir, scan->target, error);
}
