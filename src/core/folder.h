/* File access that cannot leave a folder: paths are followed name by name from a descriptor, and
 * never through a symbolic link. Functions without a GError return -1 or FALSE and set errno. */
#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

/* A descriptor that g_auto closes: g_auto (SlwFd) fd = -1. Closing keeps errno. */
typedef int SlwFd;
void slw_fd_clear (SlwFd *fd);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlwFd, slw_fd_clear)

/* Reads until @size bytes or the end of the file, and returns how many there were. */
gssize slw_fd_read_at (int fd, void *buffer, gsize size, guint64 offset);
gboolean slw_fd_write_at (int fd, const void *data, gsize size, guint64 offset);

/* Resolves paths below a root. It keeps the last parent open, which makes a pass in path order
 * cheap, and no other, so that what a path names may be moved or removed. One thread at a time. */
typedef struct
{
  int root; /* borrowed */
  int parent;
  char *parent_path;
} SlwCursor;

#define SLW_CURSOR_INIT(root_fd) ((SlwCursor){ .root = (root_fd), .parent = -1 })

void slw_cursor_clear (SlwCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlwCursor, slw_cursor_clear)

/* The folder that holds @path, borrowed until the next call; use it with slw_path_name(). With
 * @create, missing folders are made. A link or file on the way gives ENOTDIR. */
int slw_cursor_parent (SlwCursor *cursor, const char *path, gboolean create);

/* openat() and fstatat() that follow no link. Opening a FIFO does not block. */
int slw_cursor_open (SlwCursor *cursor, const char *path, int flags, mode_t mode);
gboolean slw_cursor_stat (SlwCursor *cursor, const char *path, struct stat *info);
char *slw_cursor_read_link (SlwCursor *cursor, const char *path);

/* Opens the folder @name in @parent, making it first if @create. */
int slw_folder_open (int parent, const char *name, gboolean create);

/* A regular file's content. More than @limit bytes gives EFBIG. */
GBytes *slw_folder_read (int folder, const char *name, gsize limit);

/* Replaces @name atomically and durably. */
gboolean slw_folder_replace (int folder, const char *name, GBytes *content, GError **error);

/* Removes @name and all below it. One that is not there counts as removed. */
gboolean slw_folder_remove (int parent, const char *name);

typedef enum
{
  SLW_WALK_CONTINUE,
  SLW_WALK_SKIP, /* do not enter this folder */
  SLW_WALK_STOP,
} SlwWalk;

/* @path is relative to the root, @parent is the folder that holds it, and @type is a DT_ value
 * other than DT_UNKNOWN. */
typedef SlwWalk (*SlwWalkFunc) (const char *path, int parent, int type, gpointer data);

/* Visits everything below @root, a folder before its content, in no set order. It holds two
 * descriptors at most, however deep the tree. A folder that cannot be read is an error. */
gboolean slw_folder_walk (int root, SlwWalkFunc visit, gpointer data, GError **error);
