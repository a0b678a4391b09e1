#include "net/trust.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

/* A database with no authority in it. An empty file cannot be loaded as one. */
G_DECLARE_FINAL_TYPE (SlwNobody, slw_nobody, SLW, NOBODY, GTlsDatabase)

struct _SlwNobody
{
  GTlsDatabase parent;
};

G_DEFINE_FINAL_TYPE (SlwNobody, slw_nobody, G_TYPE_TLS_DATABASE)

static GTlsCertificateFlags
refuse_chain (GTlsDatabase *database, GTlsCertificate *chain, const char *purpose,
              GSocketConnectable *identity, GTlsInteraction *interaction,
              GTlsDatabaseVerifyFlags flags, GCancellable *cancellable, GError **error)
{
  return G_TLS_CERTIFICATE_UNKNOWN_CA;
}

static void
slw_nobody_class_init (SlwNobodyClass *class)
{
  G_TLS_DATABASE_CLASS (class)->verify_chain = refuse_chain;
}

static void
slw_nobody_init (SlwNobody *self)
{
}

static gpointer
take_default (gpointer wants_system)
{
  GTlsBackend *backend = g_tls_backend_get_default ();
  g_autoptr (GTlsDatabase) nobody = g_object_new (slw_nobody_get_type (), NULL);
  GTlsDatabase *system = wants_system != NULL ? g_tls_backend_get_default_database (backend) : NULL;

  g_tls_backend_set_default_database (backend, nobody);
  return system;
}

GTlsDatabase *
slw_trust_load_authorities (GError **error)
{
  static GOnce system = G_ONCE_INIT;
  const char *file = g_getenv ("SSL_CERT_FILE");
  g_autofree char *path =
      file != NULL && *file != '\0' ? g_canonicalize_filename (file, NULL) : NULL;
  g_autoptr (GError) cause = NULL;
  GTlsDatabase *authorities;

  if (!g_tls_backend_supports_tls (g_tls_backend_get_default ()))
    {
      slw_fail (error, SLW_ERROR_TLS, _("HTTPS needs glib-networking, which is not installed."));
      return NULL;
    }

  authorities = g_once (&system, take_default, GINT_TO_POINTER (path == NULL));
  if (path == NULL && authorities != NULL)
    return g_object_ref (authorities);

  authorities = path != NULL ? g_tls_file_database_new (path, &cause) : NULL;
  if (cause != NULL)
    slw_fail (error, SLW_ERROR_TLS,
              _("Could not read the certificates that SSL_CERT_FILE names: %s"), cause->message);
  else if (authorities == NULL)
    slw_fail (error, SLW_ERROR_TLS, _("Could not read the system’s certificates."));
  return authorities;
}

static gboolean
accept_same (GTlsConnection *connection, GTlsCertificate *offered, GTlsCertificateFlags flaws,
             gpointer certificate)
{
  return g_tls_certificate_is_same (offered, certificate);
}

static void
release (gpointer certificate, GClosure *closure)
{
  g_object_unref (certificate);
}

void
slw_trust_only (GTlsConnection *connection, GTlsCertificate *certificate)
{
  g_signal_connect_data (connection, "accept-certificate", G_CALLBACK (accept_same),
                         g_object_ref (certificate), release, G_CONNECT_DEFAULT);
}
