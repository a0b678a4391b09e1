/* The connections that transfers share, on a private main context. One thread at a time.
 *
 * Small requests are multiplexed where the server speaks HTTP/2. Large bodies and second attempts
 * take HTTP/1.1 connections, because before libsoup 3.6.3 an HTTP/2 stream cannot be held back. */
#pragma once

#include <libsoup/soup.h>

#include "net/request.h"

#define SLW_MAX_CONNECTIONS 16
#define SLW_MAX_STREAMS 100

typedef struct SlwClient SlwClient;

SlwClient *slw_client_new (void);
void slw_client_free (SlwClient *client);

/* Everything below is called between these two, which make the context the thread's default.
 * Connections outlast them, for the next use by the same thread if that comes soon. */
GMainContext *slw_client_enter (SlwClient *client);
void slw_client_leave (SlwClient *client);

/* How many requests are worth having in flight. */
guint slw_client_get_capacity (SlwClient *client);

/* Starts @request. @callback gets the body, or a failure, unless @cancellable was cancelled first.
 * The message is returned at once; give it to slw_client_release() after closing the body. */
typedef void (*SlwSentFunc) (GInputStream *body, const GError *error, gpointer data);
SoupMessage *slw_client_send (SlwClient *client, const SlwRequest *request,
                              GCancellable *cancellable, SlwSentFunc callback, gpointer data,
                              GError **error);
void slw_client_release (SoupMessage *message, gboolean read_to_the_end);

/* Whether @message shares its connection, or still waits for one. */
gboolean slw_client_is_sharing (SlwClient *client, SoupMessage *message);

/* libsoup 3.2 neither tells an HTTP/2 body that its connection has ended, nor gives up a connection
 * that has fallen silent. */
gboolean slw_client_is_cut_off (SlwClient *client, SoupMessage *message);
void slw_client_cut_off (SlwClient *client, SoupMessage *message);
