#include "core/folder.h"

#include "core/error.h"
#include "core/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DIR, closedir)

void
slw_fd_clear (SlwFd *fd)
{
  int saved = errno;

  if (*fd >= 0)
    close (*fd);
  *fd = -1;
  errno = saved;
}

gssize
slw_fd_read_at (int fd, void *buffer, gsize size, guint64 offset)
{
  gsize done = 0;

  while (done < size)
    {
      gssize count = TEMP_FAILURE_RETRY (
          pread (fd, (guint8 *) buffer + done, size - done, (off_t) (offset + done)));

      if (count < 0)
        return -1;
      if (count == 0)
        break;
      done += count;
    }

  return (gssize) done;
}

gboolean
slw_fd_write_at (int fd, const void *data, gsize size, guint64 offset)
{
  for (gsize done = 0; done < size;)
    {
      gssize count = TEMP_FAILURE_RETRY (
          pwrite (fd, (const guint8 *) data + done, size - done, (off_t) (offset + done)));

      if (count < 0)
        return FALSE;
      done += count;
    }

  return TRUE;
}

int
slw_folder_open (int parent, const char *name, gboolean create)
{
  const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  int fd = openat (parent, name, flags);

  if (fd < 0 && errno == ENOENT && create && (mkdirat (parent, name, 0777) == 0 || errno == EEXIST))
    fd = openat (parent, name, flags);
  if (fd < 0 && errno == ELOOP)
    errno = ENOTDIR;

  return fd;
}

void
slw_cursor_clear (SlwCursor *cursor)
{
  slw_fd_clear (&cursor->parent);
  g_clear_pointer (&cursor->parent_path, g_free);
}

int
slw_cursor_parent (SlwCursor *cursor, const char *path, gboolean create)
{
  gsize length = slw_path_name (path) - path;
  gsize known = cursor->parent_path != NULL ? strlen (cursor->parent_path) : 0;
  g_autofree char *names = NULL;
  g_auto (SlwFd) folder = -1;
  char *position = NULL;

  if (length == 0)
    {
      slw_cursor_clear (cursor);
      return cursor->root;
    }

  /* The kept path ends in a slash, so a prefix is the same folder or one above. */
  if (known > 0 && known <= length && memcmp (path, cursor->parent_path, known) == 0)
    {
      if (known == length)
        return cursor->parent;
      folder = g_steal_fd (&cursor->parent);
    }
  else
    known = 0;
  slw_cursor_clear (cursor);

  names = g_strndup (path + known, length - known);
  for (char *name = strtok_r (names, "/", &position); name != NULL;
       name = strtok_r (NULL, "/", &position))
    {
      g_auto (SlwFd) above = g_steal_fd (&folder);

      if (g_str_equal (name, ".."))
        {
          errno = EINVAL;
          return -1;
        }

      folder = slw_folder_open (above >= 0 ? above : cursor->root, name, create);
      if (folder < 0)
        return -1;
    }

  cursor->parent_path = g_strndup (path, length);
  cursor->parent = g_steal_fd (&folder);
  return cursor->parent;
}

int
slw_cursor_open (SlwCursor *cursor, const char *path, int flags, mode_t mode)
{
  int parent = slw_cursor_parent (cursor, path, (flags & O_CREAT) != 0);

  if (parent < 0)
    return -1;

  return openat (parent, slw_path_name (path), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, mode);
}

gboolean
slw_cursor_stat (SlwCursor *cursor, const char *path, struct stat *info)
{
  int parent = slw_cursor_parent (cursor, path, FALSE);

  return parent >= 0 && fstatat (parent, slw_path_name (path), info, AT_SYMLINK_NOFOLLOW) == 0;
}

char *
slw_cursor_read_link (SlwCursor *cursor, const char *path)
{
  int parent = slw_cursor_parent (cursor, path, FALSE);
  char target[PATH_MAX];
  gssize length =
      parent < 0 ? -1 : readlinkat (parent, slw_path_name (path), target, sizeof target);

  return length < 0 ? NULL : g_strndup (target, length);
}

GBytes *
slw_folder_read (int folder, const char *name, gsize limit)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (folder);
  g_auto (SlwFd) fd = slw_cursor_open (&cursor, name, O_RDONLY, 0);
  g_autofree guint8 *content = NULL;
  struct stat info;
  gssize size;

  if (fd < 0 || fstat (fd, &info) < 0)
    return NULL;

  if (!S_ISREG (info.st_mode) || (guint64) info.st_size > limit)
    {
      errno = S_ISREG (info.st_mode) ? EFBIG : EINVAL;
      return NULL;
    }

  content = g_malloc (info.st_size + 1);
  size = slw_fd_read_at (fd, content, info.st_size, 0);
  return size < 0 ? NULL : g_bytes_new_take (g_steal_pointer (&content), size);
}

gboolean
slw_folder_replace (int folder, const char *name, GBytes *content, GError **error)
{
  g_autofree char *temporary = g_strconcat (name, ".new", NULL);
  g_auto (SlwFd) fd = -1;

  unlinkat (folder, temporary, 0);
  fd = openat (folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (fd < 0
      || !slw_fd_write_at (fd, g_bytes_get_data (content, NULL), g_bytes_get_size (content), 0)
      || fsync (fd) < 0 || renameat (folder, temporary, folder, name) < 0)
    {
      slw_fail_errno (error, _("Could not write “%s”"), name);
      unlinkat (folder, temporary, 0);
      return FALSE;
    }

  /* The file is in place whatever this says, and some filesystems cannot flush a folder. */
  fsync (folder);
  return TRUE;
}

/* Visits one folder's entries, and queues its subfolders. */
static gboolean
walk_one (SlwCursor *cursor, const char *prefix, GQueue *pending, SlwWalkFunc visit, gpointer data)
{
  g_autoptr (GString) path = g_string_new (prefix);
  gsize prefix_length = path->len;
  int parent = slw_cursor_parent (cursor, prefix, FALSE);
  g_auto (SlwFd) fd = parent < 0 ? -1 : slw_folder_open (parent, ".", FALSE);
  g_autoptr (DIR) entries = fd < 0 ? NULL : fdopendir (fd);
  struct dirent *entry;

  if (entries == NULL)
    return FALSE;
  g_steal_fd (&fd);

  for (errno = 0; (entry = readdir (entries)) != NULL; errno = 0)
    {
      int type = entry->d_type;
      struct stat info;
      SlwWalk next;

      if (g_str_equal (entry->d_name, ".") || g_str_equal (entry->d_name, ".."))
        continue;

      if (type == DT_UNKNOWN)
        {
          if (fstatat (parent, entry->d_name, &info, AT_SYMLINK_NOFOLLOW) < 0)
            return FALSE;
          type = IFTODT (info.st_mode);
        }

      g_string_append (g_string_truncate (path, prefix_length), entry->d_name);
      next = visit (path->str, parent, type, data);
      if (next == SLW_WALK_STOP)
        {
          g_queue_clear_full (pending, g_free);
          return TRUE;
        }
      if (type == DT_DIR && next == SLW_WALK_CONTINUE)
        g_queue_push_head (pending, g_strconcat (path->str, "/", NULL));
    }

  return errno == 0;
}

gboolean
slw_folder_walk (int root, SlwWalkFunc visit, gpointer data, GError **error)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (root);
  GQueue pending = G_QUEUE_INIT;

  g_queue_push_head (&pending, g_strdup (""));
  while (!g_queue_is_empty (&pending))
    {
      g_autofree char *prefix = g_queue_pop_head (&pending);

      if (!walk_one (&cursor, prefix, &pending, visit, data))
        {
          slw_fail_errno (error, _("Could not read the folder “%s”"), *prefix ? prefix : ".");
          g_queue_clear_full (&pending, g_free);
          return FALSE;
        }
    }

  return TRUE;
}

static SlwWalk
remove_entry (const char *path, int parent, int type, gpointer folders)
{
  if (type == DT_DIR)
    g_ptr_array_add (folders, g_strdup (path));
  else
    unlinkat (parent, slw_path_name (path), 0);

  return SLW_WALK_CONTINUE;
}

gboolean
slw_folder_remove (int parent, const char *name)
{
  g_auto (SlwFd) root = slw_folder_open (parent, name, FALSE);
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (root);
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);

  if (root < 0 && errno == ENOENT)
    return TRUE;
  if (root < 0)
    return errno == ENOTDIR && unlinkat (parent, name, 0) == 0;

  /* Whatever stays behind makes the last removal fail. */
  slw_folder_walk (root, remove_entry, folders, NULL);
  for (guint i = folders->len; i-- > 0;)
    unlinkat (slw_cursor_parent (&cursor, folders->pdata[i], FALSE),
              slw_path_name (folders->pdata[i]), AT_REMOVEDIR);

  return unlinkat (parent, name, AT_REMOVEDIR) == 0;
}
