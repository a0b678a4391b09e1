/* An install folder, opened: the descriptors that confine every write, and the two locks. */
#pragma once

#include "core/folder.h"

typedef struct
{
  char *path;
  /* Each is -1 while its folder does not exist. */
  int root;
  int state; /* root/.slipway */
  int stage; /* state/stage */

  int lock;
  gint64 generation; /* counts the updaters so far; -1 if one was at work when this was opened */
} SlwInstallDir;

/* Changes nothing on the disk. A folder that does not exist is no error. */
SlwInstallDir *slw_install_dir_open (const char *path, GError **error);
void slw_install_dir_free (SlwInstallDir *dir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwInstallDir, slw_install_dir_free)

/* Makes the folders and takes the updater's lock, or fails as SLW_ERROR_BUSY. @disturbed, if given,
 * says whether another updater has been here since it was opened or last locked. */
gboolean slw_install_dir_lock (SlwInstallDir *dir, gboolean *disturbed, GError **error);
void slw_install_dir_unlock (SlwInstallDir *dir);

/* The game lock, which running games share and a commit holds alone. Closing @fd drops it. Both
 * fail as SLW_ERROR_BUSY. A read-only install has no lock to share, which gives TRUE and -1. */
gboolean slw_install_dir_lock_for_game (SlwInstallDir *dir, SlwFd *fd, GError **error);
gboolean slw_install_dir_lock_out_game (SlwInstallDir *dir, SlwFd *fd, GError **error);

/* The type of its filesystem, as statfs() gives it, or 0. */
guint32 slw_install_dir_get_filesystem (const SlwInstallDir *dir);

/* Whether flushing the filesystem as a whole does nothing, as on FUSE, so that each file must be
 * flushed by itself. */
gboolean slw_install_dir_needs_fsync (const SlwInstallDir *dir);

/* Sets @error from errno, after a write to the folder failed. Returns FALSE. */
gboolean slw_install_dir_fail_write (const SlwInstallDir *dir, GError **error);

/* Removes the state folder, and the install folder if that leaves it empty. */
gboolean slw_install_dir_remove (SlwInstallDir *dir, GError **error);

/* The file or link that stands where a folder on the way to @path should be, or NULL. */
char *slw_find_blocker (SlwCursor *cursor, const char *path);

/* Whether @path is a link that names a place outside the folder. No release has such a one. */
gboolean slw_is_outward_link (SlwCursor *cursor, const char *path);
