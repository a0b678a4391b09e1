#include "net/client.h"

#include <poll.h>

#include "config.h"
#include "net/address.h"
#include "net/alarm.h"
#include "net/message.h"
#include "net/trust.h"

/* Routers forget a quiet connection without a word, which would cost a stall. */
#define KEEP_CONNECTIONS (20 * G_TIME_SPAN_SECOND)

#define CANCEL_PATIENCE (200 * G_TIME_SPAN_MILLISECOND)

/* The most that is asked for over HTTP/2 of a body whose size is not known. */
#define FIRST_PART (256 * 1024)

typedef enum
{
  PROTOCOL_UNKNOWN,
  PROTOCOL_SERIAL,
  PROTOCOL_MULTIPLEXED,
} Protocol;

typedef struct
{
  Protocol protocol;
  guint busy;                   /* HTTP/1.1 requests in flight */
  guint open;                   /* HTTP/1.1 connections, as far as is known */
  GTlsCertificate *certificate; /* one that has passed the full check */
  gboolean has_several;
} Server;

typedef struct
{
  GSocket *socket;
  gboolean multiplexed;
} Connection;

struct SlwClient
{
  GMainContext *context;
  SoupSession *session;
  SoupSession *serial_session; /* offers no HTTP/2 to servers that speak it */
  GTlsDatabase *authorities;
  GHashTable *servers;     /* "scheme://host:port" to Server */
  GHashTable *connections; /* a Link's key to Connection */
  gboolean multiplexing;
  guint n_sending;
  GThread *last_thread;
  gint64 last_used;
};

/* What the client knows of a message. */
typedef struct
{
  SlwClient *client;
  Server *server;
  gboolean serial;  /* it is in the serial session */
  gboolean counted; /* in the server's busy */
  gboolean pinned;  /* its connection accepts only the server's known certificate */
  GCancellable *cancellable;
  SlwSentFunc callback;
  gpointer data;
} Link;

#define LINK_KEY "slipway-link"

static Link *
get_link (SoupMessage *message)
{
  return g_object_get_data (G_OBJECT (message), LINK_KEY);
}

static void
link_free (gpointer data)
{
  g_object_unref (((Link *) data)->cancellable);
  g_free (data);
}

/* Each session numbers its own connections. */
static gpointer
connection_key (SoupMessage *message)
{
  return GSIZE_TO_POINTER (soup_message_get_connection_id (message) * 2
                           + (get_link (message)->serial ? 1 : 0));
}

static void
connection_free (gpointer data)
{
  g_object_unref (((Connection *) data)->socket);
  g_free (data);
}

static gboolean
connection_is_over (gpointer key, gpointer connection, gpointer data)
{
  /* Requests may still have to learn that a shared one is gone. */
  return !((Connection *) connection)->multiplexed
         && g_socket_is_closed (((Connection *) connection)->socket);
}

static void
connection_cut (gpointer key, gpointer connection, gpointer data)
{
  g_socket_shutdown (((Connection *) connection)->socket, TRUE, TRUE, NULL);
}

static void
server_free (gpointer data)
{
  g_clear_object (&((Server *) data)->certificate);
  g_free (data);
}

SlwClient *
slw_client_new (void)
{
  SlwClient *client = g_new0 (SlwClient, 1);

  client->context = g_main_context_new ();
  client->servers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, server_free);
  client->connections = g_hash_table_new_full (NULL, NULL, NULL, connection_free);
  return client;
}

static void
run_pending (SlwClient *client)
{
  while (g_main_context_iteration (client->context, FALSE))
    ;
}

/* A cancelled HTTP/2 request ends only when something is read, and the end of the stream will do.
 * One that crossed a GOAWAY may never end in libsoup 3.2, and has to be left behind. */
static void
end_cancelled (SlwClient *client)
{
  g_autoptr (SlwAlarm) alarm = slw_alarm_new (NULL, NULL);
  gint64 deadline = g_get_monotonic_time () + CANCEL_PATIENCE;

  g_hash_table_foreach (client->connections, connection_cut, NULL);
  run_pending (client);
  while (client->n_sending > 0 && g_get_monotonic_time () < deadline)
    {
      g_source_set_ready_time (alarm, deadline);
      g_main_context_iteration (client->context, TRUE);
    }
  run_pending (client);
  client->n_sending = 0;
}

/* A request that was left behind keeps its session alive, but need not keep its connections. */
static void
session_close (SoupSession *session)
{
  soup_session_abort (session);
  g_object_unref (session);
}

static void
disconnect (SlwClient *client)
{
  end_cancelled (client);
  g_clear_pointer (&client->session, session_close);
  g_clear_pointer (&client->serial_session, session_close);
  run_pending (client);
  g_hash_table_remove_all (client->connections);
  g_hash_table_remove_all (client->servers);
  client->multiplexing = FALSE;
}

void
slw_client_free (SlwClient *client)
{
  g_main_context_push_thread_default (client->context);
  disconnect (client);
  g_main_context_pop_thread_default (client->context);

  g_clear_object (&client->authorities);
  g_hash_table_unref (client->connections);
  g_hash_table_unref (client->servers);
  g_main_context_unref (client->context);
  g_free (client);
}

GMainContext *
slw_client_enter (SlwClient *client)
{
  g_main_context_push_thread_default (client->context);
  /* libsoup ties a connection to the thread that made it. */
  if (client->last_thread != g_thread_self ()
      || g_get_monotonic_time () - client->last_used > KEEP_CONNECTIONS)
    disconnect (client);
  return client->context;
}

void
slw_client_leave (SlwClient *client)
{
  run_pending (client);
  if (client->n_sending > 0)
    disconnect (client);
  client->last_thread = g_thread_self ();
  client->last_used = g_get_monotonic_time ();
  g_main_context_pop_thread_default (client->context);
}

guint
slw_client_get_capacity (SlwClient *client)
{
  return client->multiplexing ? SLW_MAX_STREAMS : SLW_MAX_CONNECTIONS;
}

/* The serial session works beside a multiplexed connection. */
static guint
get_limit (gboolean serial)
{
  return serial ? SLW_MAX_CONNECTIONS - 1 : SLW_MAX_CONNECTIONS;
}

static SoupSession *
get_session (SlwClient *client, gboolean serial)
{
  SoupSession **session = serial ? &client->serial_session : &client->session;
  guint limit = get_limit (serial);

  if (*session == NULL)
    {
      *session =
          soup_session_new_with_options ("max-conns", limit, "max-conns-per-host", limit, "timeout",
                                         0, "user-agent", "Slipway/" PACKAGE_VERSION, NULL);
      soup_session_remove_feature_by_type (*session, SOUP_TYPE_CONTENT_DECODER);
    }
  return *session;
}

static Server *
get_server (SlwClient *client, GUri *uri)
{
  g_autofree char *name = g_strdup_printf ("%s://%s:%d", g_uri_get_scheme (uri),
                                           g_uri_get_host (uri), g_uri_get_port (uri));
  Server *server = g_hash_table_lookup (client->servers, name);

  if (server == NULL)
    {
      server = g_new0 (Server, 1);
      server->protocol = slw_address_is_https (uri) ? PROTOCOL_UNKNOWN : PROTOCOL_SERIAL;
      g_hash_table_insert (client->servers, g_steal_pointer (&name), server);
    }
  return server;
}

static void
before_handshake (Link *link, GTlsConnection *tls)
{
  link->pinned = link->server->certificate != NULL && !link->server->has_several;
  if (link->pinned)
    slw_trust_only (tls, link->server->certificate);
  else
    g_tls_connection_set_database (tls, link->client->authorities);
  if (link->serial)
    g_tls_connection_set_advertised_protocols (tls, (const char *[]){ "http/1.1", NULL });
}

static void
after_handshake (Link *link, GTlsConnection *tls, Connection *connection)
{
  g_set_object (&link->server->certificate, g_tls_connection_get_peer_certificate (tls));
  connection->multiplexed = g_strcmp0 (g_tls_connection_get_negotiated_protocol (tls), "h2") == 0;
  if (!link->serial)
    link->server->protocol = connection->multiplexed ? PROTOCOL_MULTIPLEXED : PROTOCOL_SERIAL;
}

static void
network_event (SoupMessage *message, GSocketClientEvent event, GIOStream *stream, gpointer data)
{
  Link *link = get_link (message);
  GHashTable *connections = link->client->connections;
  Connection *connection = g_hash_table_lookup (connections, connection_key (message));

  /* Its server may be forgotten already. */
  if (g_cancellable_is_cancelled (link->cancellable))
    return;

  if (event == G_SOCKET_CLIENT_CONNECTED)
    {
      connection = g_new0 (Connection, 1);
      connection->socket =
          g_object_ref (g_socket_connection_get_socket (G_SOCKET_CONNECTION (stream)));
      g_hash_table_foreach_remove (connections, connection_is_over, NULL);
      g_hash_table_insert (connections, connection_key (message), connection);
    }
  else if (event == G_SOCKET_CLIENT_TLS_HANDSHAKING)
    before_handshake (link, G_TLS_CONNECTION (stream));
  else if (event == G_SOCKET_CLIENT_TLS_HANDSHAKED && connection != NULL)
    after_handshake (link, G_TLS_CONNECTION (stream), connection);
}

/* libsoup sends a request again if a kept connection turns out to be closed. On another kept one it
 * could start before the first failure is reported, and libsoup 3.2 would then end it twice. */
static void
restarted (SoupMessage *message, gpointer data)
{
  Link *link = get_link (message);

  if (g_cancellable_is_cancelled (link->cancellable) || link->serial
      || link->server->protocol == PROTOCOL_SERIAL)
    soup_message_add_flags (message, SOUP_MESSAGE_NEW_CONNECTION);
}

static void
sent (GObject *session, GAsyncResult *result, gpointer data)
{
  g_autoptr (SoupMessage) message = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GInputStream) body = soup_session_send_finish (SOUP_SESSION (session), result, &error);
  Link *link = get_link (message);

  if (link->client->n_sending > 0)
    link->client->n_sending--;
  if (g_cancellable_is_cancelled (link->cancellable))
    {
      if (body != NULL)
        g_input_stream_close (body, link->cancellable, NULL);
      return;
    }

  /* A server may have several certificates. The next attempt makes the full check. */
  if (link->pinned && g_error_matches (error, G_TLS_ERROR, G_TLS_ERROR_BAD_CERTIFICATE))
    {
      link->server->has_several = TRUE;
      error->code = G_TLS_ERROR_MISC;
    }
  if (body != NULL && !link->serial)
    link->client->multiplexing = link->server->protocol == PROTOCOL_MULTIPLEXED;
  link->callback (body, error, link->data);
}

/* libsoup opens one connection at a time, in case the next can share it, unless it is told not to.
 */
static void
count_serial_request (SoupMessage *message, Server *server, gboolean serial)
{
  if (server->busy++ >= server->open && server->open < get_limit (serial))
    {
      soup_message_add_flags (message, SOUP_MESSAGE_NEW_CONNECTION);
      server->open++;
    }
}

SoupMessage *
slw_client_send (SlwClient *client, const SlwRequest *request, GCancellable *cancellable,
                 SlwSentFunc callback, gpointer data, GError **error)
{
  Server *server = get_server (client, request->uri);
  gboolean serial =
      server->protocol == PROTOCOL_MULTIPLEXED && (request->bulk || request->cautious);
  gboolean shares = !serial && server->protocol != PROTOCOL_SERIAL;
  SoupSession *session = get_session (client, serial);
  SlwRequest bounded = *request;
  SoupMessage *message;
  Link *link;

  if (slw_address_is_https (request->uri) && client->authorities == NULL
      && (client->authorities = slw_trust_load_authorities (error)) == NULL)
    return NULL;

  if (shares && request->may_shorten)
    bounded.length = FIRST_PART;
  message = slw_message_new (&bounded);
  if (!shares)
    count_serial_request (message, server, serial);

  link = g_new (Link, 1);
  *link = (Link){
    .client = client,
    .server = server,
    .serial = serial,
    .counted = !shares,
    .cancellable = g_object_ref (cancellable),
    .callback = callback,
    .data = data,
  };
  g_object_set_data_full (G_OBJECT (message), LINK_KEY, link, link_free);
  g_signal_connect (message, "network-event", G_CALLBACK (network_event), NULL);
  g_signal_connect (message, "restarted", G_CALLBACK (restarted), NULL);

  client->n_sending++;
  soup_session_send_async (session, message, G_PRIORITY_DEFAULT, cancellable, sent,
                           g_object_ref (message));
  return message;
}

void
slw_client_release (SoupMessage *message, gboolean read_to_the_end)
{
  Link *link = get_link (message);
  Server *server = link->server;
  gboolean kept = read_to_the_end && soup_message_is_keepalive (message);

  if (link->counted)
    {
      server->busy--;
      if (!kept && server->open > 0)
        server->open--;
    }
  else if (kept && server->protocol == PROTOCOL_SERIAL)
    server->open = MAX (server->open, 1);
  g_object_unref (message);
}

static Connection *
find_multiplexed (SlwClient *client, SoupMessage *message)
{
  Connection *connection = g_hash_table_lookup (client->connections, connection_key (message));

  return connection != NULL && connection->multiplexed ? connection : NULL;
}

gboolean
slw_client_is_sharing (SlwClient *client, SoupMessage *message)
{
  return soup_message_get_connection_id (message) == 0
         || find_multiplexed (client, message) != NULL;
}

gboolean
slw_client_is_cut_off (SlwClient *client, SoupMessage *message)
{
  Connection *connection = find_multiplexed (client, message);
  struct pollfd watched = { .events = POLLRDHUP };

  if (connection == NULL)
    return FALSE;
  watched.fd = g_socket_get_fd (connection->socket);
  return g_socket_is_closed (connection->socket) || poll (&watched, 1, 0) > 0;
}

void
slw_client_cut_off (SlwClient *client, SoupMessage *message)
{
  Connection *connection = find_multiplexed (client, message);

  if (connection != NULL)
    g_socket_close (connection->socket, NULL);
}
