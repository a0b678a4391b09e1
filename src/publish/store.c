#include "publish/store.h"

#include "core/error.h"
#include "core/path.h"
#include "core/typed.h"
#include "feed/native/index.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* The lock lets these have fixed names, so what a killed run left is replaced by the next. */
#define OBJECT_IN_PROGRESS ".object.new"
#define SCRATCH ".scratch.new"

SlwStore *
slw_store_open (const char *path, gboolean create, GError **error)
{
  SlwStore *store;
  int root = -1;

  if (slw_typed_is_url (path))
    {
      slw_fail (
          error, SLW_ERROR_USAGE,
          _("The site must be a folder on this computer, not a URL. Change it here, and then upload it."));
      return NULL;
    }

  if (!create || g_mkdir_with_parents (path, 0777) == 0)
    root = open (path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (root < 0)
    {
      slw_fail (error, SLW_ERROR_SITE, _("Could not open the site’s folder “%s”: %s"), path,
                g_strerror (errno));
      return NULL;
    }

  store = g_new0 (SlwStore, 1);
  store->path = g_strdup (path);
  store->root = root;
  return store;
}

void
slw_store_free (SlwStore *store)
{
  slw_fd_clear (&store->root);
  g_free (store->path);
  g_free (store);
}

gboolean
slw_store_lock (SlwStore *store, GError **error)
{
  /* Locking the folder itself leaves no file to be uploaded by mistake. */
  if (flock (store->root, LOCK_EX | LOCK_NB) == 0)
    return TRUE;
  if (errno == EWOULDBLOCK)
    return slw_fail (error, SLW_ERROR_BUSY, _("Another command is changing the site “%s”"),
                     store->path);
  return slw_fail_errno (error, _("Could not lock the site “%s”"), store->path);
}

gboolean
slw_store_has_feed (const SlwStore *store)
{
  return faccessat (store->root, SLW_FEED_NAME, F_OK, 0) == 0 || errno != ENOENT;
}

static gboolean
fail_read (const SlwStore *store, const char *address, GError **error)
{
  if (errno != ENOENT)
    return slw_fail_errno (error, _("Could not read “%s”"), address);
  return slw_fail (error, SLW_ERROR_SITE,
                   _("The folder “%s” has no “%s”. Fetch the whole site into it first."),
                   store->path, address);
}

gboolean
slw_store_require (const SlwStore *store, const char *address, GError **error)
{
  return faccessat (store->root, address, F_OK, 0) == 0 || fail_read (store, address, error);
}

static GBytes *
read_file (const SlwStore *store, const char *address, gsize limit, GError **error)
{
  GBytes *content = slw_folder_read (store->root, address, limit);

  if (content == NULL)
    fail_read (store, address, error);
  return content;
}

GBytes *
slw_store_read_feed (const SlwStore *store, GError **error)
{
  return read_file (store, SLW_FEED_NAME, SLW_MAX_FEED_SIZE, error);
}

GBytes *
slw_store_read_object (const SlwStore *store, const SlwDigest *digest, GError **error)
{
  g_autofree char *address = slw_object_dup_address (&(SlwObject){ .digest = *digest });
  g_autoptr (GBytes) content = read_file (store, address, (gsize) SLW_MAX_INDEX_SIZE, error);
  SlwDigest found;

  if (content == NULL)
    return NULL;

  found = slw_digest_compute (SLW_DIGEST_SHA256, g_bytes_get_data (content, NULL),
                              g_bytes_get_size (content));
  if (slw_digest_equal (&found, digest))
    return g_steal_pointer (&content);

  slw_fail (error, SLW_ERROR_SITE, _("The site’s file “%s” is damaged. Fetch it again."), address);
  return NULL;
}

SlwRelease *
slw_store_read_release (const SlwStore *store, const SlwDigest *id, GError **error)
{
  g_autoptr (GBytes) object = slw_store_read_object (store, id, error);

  return object != NULL ? slw_index_read_object (object, id, error) : NULL;
}

static int
open_pack (const SlwStore *store, const SlwSource *frame)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (store->root);

  return slw_cursor_open (&cursor, frame->address, O_RDONLY, 0);
}

gboolean
slw_store_has_frame (const SlwStore *store, const SlwSource *frame)
{
  g_auto (SlwFd) fd = open_pack (store, frame);
  struct stat info;

  return fd >= 0 && fstat (fd, &info) == 0
         && (guint64) info.st_size >= frame->offset + frame->length;
}

guint8 *
slw_store_read_frame (const SlwStore *store, const SlwSource *frame)
{
  g_auto (SlwFd) fd = open_pack (store, frame);
  g_autofree guint8 *bytes = g_malloc (frame->length);

  if (fd < 0 || slw_fd_read_at (fd, bytes, frame->length, frame->offset) != (gssize) frame->length)
    return NULL;
  return g_steal_pointer (&bytes);
}

static gboolean
fail_write (const SlwStore *store, GError **error)
{
  return slw_fail_errno (error, _("Could not write to the site “%s”"), store->path);
}

static int
create_file (const SlwStore *store, const char *name, GError **error)
{
  int fd;

  unlinkat (store->root, name, 0);
  fd = openat (store->root, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (fd < 0)
    fail_write (store, error);
  return fd;
}

SlwObjectWriter *
slw_object_writer_new (const SlwStore *store, GError **error)
{
  int fd = create_file (store, OBJECT_IN_PROGRESS, error);
  SlwObjectWriter *writer;

  if (fd < 0)
    return NULL;

  writer = g_new0 (SlwObjectWriter, 1);
  writer->store = store;
  writer->fd = fd;
  writer->hasher = slw_hasher_new (SLW_DIGEST_SHA256);
  return writer;
}

void
slw_object_writer_free (SlwObjectWriter *writer)
{
  unlinkat (writer->store->root, OBJECT_IN_PROGRESS, 0);
  slw_fd_clear (&writer->fd);
  slw_hasher_free (writer->hasher);
  g_free (writer);
}

gboolean
slw_object_writer_append (SlwObjectWriter *writer, GBytes *bytes, GError **error)
{
  gsize size;
  const void *data = g_bytes_get_data (bytes, &size);

  if (!slw_fd_write_at (writer->fd, data, size, writer->size))
    return fail_write (writer->store, error);

  /* The disk starts now, so that the flush at the end has little to wait for. */
  sync_file_range (writer->fd, (off_t) writer->size, (off_t) size, SYNC_FILE_RANGE_WRITE);
  slw_hasher_update (writer->hasher, data, size);
  writer->size += size;
  return TRUE;
}

char *
slw_object_writer_finish (SlwObjectWriter *writer, const char *folder, SlwObject *object,
                          GError **error)
{
  int root = writer->store->root;
  g_auto (SlwFd) parent = slw_folder_open (root, folder, TRUE);
  g_autofree char *name = NULL;

  object->digest = slw_hasher_finish (writer->hasher, NULL);
  object->size = writer->size;
  name = slw_digest_to_hex (&object->digest);
  if (parent < 0 || fsync (writer->fd) < 0 || renameat (root, OBJECT_IN_PROGRESS, parent, name) < 0)
    {
      fail_write (writer->store, error);
      return NULL;
    }

  /* Some filesystems cannot flush a folder. */
  fsync (parent);
  return g_strconcat (folder, "/", name, NULL);
}

gboolean
slw_store_write_object (const SlwStore *store, GBytes *content, SlwObject *object, GError **error)
{
  g_autoptr (SlwObjectWriter) writer = slw_object_writer_new (store, error);
  g_autofree char *address = NULL;

  if (writer != NULL && slw_object_writer_append (writer, content, error))
    address = slw_object_writer_finish (writer, SLW_INDEXES_FOLDER, object, error);
  return address != NULL;
}

int
slw_store_open_scratch (const SlwStore *store, GError **error)
{
  int fd = create_file (store, SCRATCH, error);

  unlinkat (store->root, SCRATCH, 0);
  return fd;
}
