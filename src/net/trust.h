/* Which certificates a TLS connection accepts.
 *
 * glib-networking 2.74 reads every authority again for each connection, which takes 4 MB and tens
 * of milliseconds. So the process's default is to trust no authority, and each connection is told
 * either to make the full check, or to accept just a certificate that has passed it. */
#pragma once

#include <gio/gio.h>

/* The system's authorities, or those in SSL_CERT_FILE if that is set, as for curl and OpenSSL. Call
 * it before any connection is made. Any thread. */
GTlsDatabase *slw_trust_load_authorities (GError **error);

/* Makes @connection, which has been given no authorities, accept @certificate and no other. */
void slw_trust_only (GTlsConnection *connection, GTlsCertificate *certificate);
