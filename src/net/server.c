#include "net/server.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <libsoup/soup.h>
#include <sys/socket.h>

#include "core/error.h"
#include "core/folder.h"
#include "core/path.h"
#include "net/alarm.h"

#define BLOCK_SIZE (256 * 1024)
#define BLOCKS_A_SECOND 100

struct SlwServer
{
  int root;
  guint64 rate;
  gint64 free_at; /* when the rate allows the next block */
  GSocket *socket;
  char *url;
  GMainContext *context;
  GThread *thread;
  int stopping;
};

/* A body on its way out, a block at a time. */
typedef struct
{
  SlwServer *server;
  SoupServerMessage *message;
  int fd;
  guint64 offset;
  guint64 left;
  SlwAlarm *alarm;
} Body;

static void
body_free (Body *body)
{
  g_signal_handlers_disconnect_by_data (body->message, body);
  slw_alarm_free (body->alarm);
  slw_fd_clear (&body->fd);
  g_free (body);
}

static gsize
next_block_size (const Body *body)
{
  guint64 rate = body->server->rate;

  return MIN (body->left, rate > 0 ? CLAMP (rate / BLOCKS_A_SECOND, 1, BLOCK_SIZE) : BLOCK_SIZE);
}

static void
schedule_block (Body *body)
{
  SlwServer *server = body->server;

  if (body->left == 0)
    return;
  if (server->rate > 0)
    server->free_at = MAX (server->free_at, g_get_monotonic_time ())
                      + (gint64) (next_block_size (body) * G_USEC_PER_SEC / server->rate);
  soup_server_message_pause (body->message);
  g_source_set_ready_time (body->alarm, server->free_at);
}

static gboolean
send_block (gpointer data)
{
  Body *body = data;
  gsize size = next_block_size (body);
  guint8 *block = g_malloc0 (size);

  /* If the file shrank, the zeros keep the length that was promised, and fail the client's check.
   */
  slw_fd_read_at (body->fd, block, size, body->offset);
  body->offset += size;
  body->left -= size;
  soup_message_body_append_take (soup_server_message_get_response_body (body->message), block,
                                 size);
  soup_server_message_unpause (body->message);
  return G_SOURCE_CONTINUE;
}

static void
send_body (SlwServer *server, SoupServerMessage *message, int fd, guint64 offset, guint64 length)
{
  Body *body = g_new (Body, 1);

  *body = (Body){ server, message, fd, offset, length, slw_alarm_new (send_block, body) };
  soup_message_body_set_accumulate (soup_server_message_get_response_body (message), FALSE);
  g_signal_connect_swapped (message, "wrote-chunk", G_CALLBACK (schedule_block), body);
  g_signal_connect_swapped (message, "finished", G_CALLBACK (body_free), body);
  schedule_block (body);
}

/* Returns the status, and narrows @range to what is to be sent. */
static guint
choose_range (SoupMessageHeaders *request, const char *etag, goffset size, SoupRange *range)
{
  const char *wanted = soup_message_headers_get_one (request, "Range");
  const char *condition = soup_message_headers_get_one (request, "If-Range");
  SoupRange *ranges;
  int n_ranges;

  *range = (SoupRange){ 0, size - 1 };
  if (wanted == NULL || (condition != NULL && !g_str_equal (condition, etag)))
    return SOUP_STATUS_OK;
  if (!soup_message_headers_get_ranges (request, size, &ranges, &n_ranges))
    return SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE;

  if (n_ranges == 1)
    *range = (SoupRange){ MAX (ranges[0].start, 0), MIN (ranges[0].end, size - 1) };
  soup_message_headers_free_ranges (request, ranges);
  if (range->start > range->end)
    return SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE;
  return n_ranges == 1 ? SOUP_STATUS_PARTIAL_CONTENT : SOUP_STATUS_OK;
}

static void
send_file (SlwServer *server, SoupServerMessage *message, SlwFd *fd, const struct stat *info)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  g_autofree char *etag =
      g_strdup_printf ("\"%" G_GINT64_FORMAT ".%ld-%" G_GINT64_FORMAT "\"", (gint64) info->st_mtime,
                       info->st_mtim.tv_nsec, (gint64) info->st_size);
  SoupRange range;
  guint status =
      choose_range (soup_server_message_get_request_headers (message), etag, info->st_size, &range);
  goffset length = range.end - range.start + 1;

  soup_server_message_set_status (message, status, NULL);
  if (status == SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE)
    return;

  soup_message_headers_append (headers, "Accept-Ranges", "bytes");
  soup_message_headers_append (headers, "Cache-Control", "no-cache");
  soup_message_headers_append (headers, "Content-Type", "application/octet-stream");
  soup_message_headers_append (headers, "ETag", etag);
  soup_message_headers_set_content_length (headers, length);
  if (status == SOUP_STATUS_PARTIAL_CONTENT)
    soup_message_headers_set_content_range (headers, range.start, range.end, info->st_size);
  if (soup_server_message_get_method (message) == SOUP_METHOD_GET)
    send_body (server, message, g_steal_fd (fd), (guint64) range.start, (guint64) length);
}

static void
handle (SoupServer *soup, SoupServerMessage *message, const char *path, GHashTable *query,
        gpointer data)
{
  SlwServer *server = data;
  const char *method = soup_server_message_get_method (message);
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (server->root);
  g_auto (SlwFd) fd = -1;
  struct stat info;

  if (path[0] == '/' && slw_path_check (path + 1, NULL))
    fd = slw_cursor_open (&cursor, path + 1, O_RDONLY, 0);

  if (method != SOUP_METHOD_GET && method != SOUP_METHOD_HEAD)
    soup_server_message_set_status (message, SOUP_STATUS_METHOD_NOT_ALLOWED, NULL);
  else if (fd < 0 || fstat (fd, &info) != 0 || !S_ISREG (info.st_mode))
    soup_server_message_set_status (message, SOUP_STATUS_NOT_FOUND, NULL);
  else
    send_file (server, message, &fd, &info);
}

static gpointer
serve (gpointer data)
{
  SlwServer *server = data;
  g_autoptr (GError) error = NULL;
  SoupServer *soup;

  g_main_context_push_thread_default (server->context);
  soup = soup_server_new (NULL, NULL);
  soup_server_add_handler (soup, NULL, handle, server, NULL);
  if (!soup_server_listen_socket (soup, server->socket, 0, &error))
    g_warning ("%s", error->message);

  while (!g_atomic_int_get (&server->stopping))
    g_main_context_iteration (server->context, TRUE);

  soup_server_disconnect (soup);
  g_object_unref (soup);
  while (g_main_context_iteration (server->context, FALSE))
    ;
  g_main_context_pop_thread_default (server->context);
  return NULL;
}

static GSocket *
listen_on_loopback (guint16 port, GError **error)
{
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string ("127.0.0.1", port);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GSocket) socket =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_DEFAULT, &cause);

  if (socket != NULL)
    g_socket_set_listen_backlog (socket, SOMAXCONN);
  if (socket != NULL && g_socket_bind (socket, address, TRUE, &cause)
      && g_socket_listen (socket, &cause))
    return g_steal_pointer (&socket);

  slw_fail (error, SLW_ERROR_FAILED, _("Could not listen on port %u: %s"), port, cause->message);
  return NULL;
}

SlwServer *
slw_server_start (const char *dir, guint16 port, guint64 rate, GError **error)
{
  g_auto (SlwFd) root = open (dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  g_autoptr (GSocketAddress) address = NULL;
  g_autoptr (GSocket) socket = NULL;
  SlwServer *server;

  if (root < 0)
    {
      slw_fail_errno (error, _("Could not open the folder %s"), dir);
      return NULL;
    }
  socket = listen_on_loopback (port, error);
  address = socket != NULL ? g_socket_get_local_address (socket, error) : NULL;
  if (address == NULL)
    return NULL;

  server = g_new0 (SlwServer, 1);
  server->root = g_steal_fd (&root);
  server->rate = rate;
  server->socket = g_steal_pointer (&socket);
  server->url = g_strdup_printf ("http://127.0.0.1:%u/",
                                 g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (address)));
  server->context = g_main_context_new ();
  server->thread = g_thread_new ("slipway-serve", serve, server);
  return server;
}

void
slw_server_stop (SlwServer *server)
{
  g_atomic_int_set (&server->stopping, TRUE);
  g_main_context_wakeup (server->context);
  g_thread_join (server->thread);

  g_main_context_unref (server->context);
  g_object_unref (server->socket);
  slw_fd_clear (&server->root);
  g_free (server->url);
  g_free (server);
}

const char *
slw_server_get_url (SlwServer *server)
{
  return server->url;
}
