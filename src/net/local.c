#include "net/local.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "core/error.h"
#include "core/folder.h"
#include "net/address.h"

GInputStream *
slw_local_open (const SlwRequest *request, SlwReply *reply, GError **error)
{
  g_autofree char *path = slw_address_dup_path (request->uri);
  g_autofree char *shown = slw_address_describe (request->uri);
  g_auto (SlwFd) fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  GInputStream *stream;
  struct stat info;
  char *etag;

  if (fd < 0 && errno != ENOENT && errno != ENOTDIR)
    {
      slw_fail_errno (error, _("Could not read %s"), shown);
      return NULL;
    }
  if (fd < 0 || fstat (fd, &info) != 0 || !S_ISREG (info.st_mode)
      || lseek (fd, (off_t) request->offset, SEEK_SET) < 0)
    {
      slw_fail (error, SLW_ERROR_NOT_FOUND, _("There is no file %s."), shown);
      return NULL;
    }

  stream = g_unix_input_stream_new (g_steal_fd (&fd), TRUE);
  etag = g_strdup_printf ("%" G_GINT64_FORMAT ".%ld-%" G_GINT64_FORMAT, (gint64) info.st_mtime,
                          info.st_mtim.tv_nsec, (gint64) info.st_size);
  g_object_set_data_full (G_OBJECT (stream), "etag", etag, g_free);
  *reply = (SlwReply){
    .uri = request->uri,
    .partial = request->offset > 0 || request->length > 0,
    .offset = request->offset,
    .total = (guint64) info.st_size,
    .etag = etag,
    .modified = info.st_mtime,
  };
  return stream;
}
