/* A static web server on loopback, with ranges, for trying a site out. It runs on a thread of its
 * own. It follows no symbolic link and lists no folder. */
#pragma once

#include <gio/gio.h>

typedef struct SlwServer SlwServer;

/* Serves the folder @dir at @port, or any free one if that is 0. @rate is in bytes a second over
 * all connections; 0 is no limit. */
SlwServer *slw_server_start (const char *dir, guint16 port, guint64 rate, GError **error);
void slw_server_stop (SlwServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwServer, slw_server_stop)

/* "http://127.0.0.1:PORT/" */
const char *slw_server_get_url (SlwServer *server);
