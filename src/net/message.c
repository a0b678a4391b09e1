#include "net/message.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "net/address.h"

#define FLAWS_KEY "slipway-certificate-flaws"

static gboolean
refuse_certificate (SoupMessage *message, GTlsCertificate *certificate, GTlsCertificateFlags flaws,
                    gpointer data)
{
  g_object_set_data (G_OBJECT (message), FLAWS_KEY, GUINT_TO_POINTER (flaws));
  return FALSE;
}

/* Waiting to be challenged would double the requests, and hosts that hide private files never ask.
 */
static void
add_credentials (SoupMessageHeaders *headers, GUri *uri)
{
  g_autofree char *pair = g_strconcat (g_uri_get_user (uri), ":", g_uri_get_password (uri), NULL);
  g_autofree char *encoded = g_base64_encode ((const guint8 *) pair, strlen (pair));
  g_autofree char *value = g_strconcat ("Basic ", encoded, NULL);

  soup_message_headers_append (headers, "Authorization", value);
}

static void
add_range (SoupMessageHeaders *headers, const SlwRequest *request)
{
  goffset last = request->length > 0 ? (goffset) (request->offset + request->length - 1) : -1;

  soup_message_headers_set_range (headers, (goffset) request->offset, last);
  if (request->if_range != NULL)
    soup_message_headers_append (headers, "If-Range", request->if_range);
}

SoupMessage *
slw_message_new (const SlwRequest *request)
{
  SoupMessage *message =
      soup_message_new_from_uri (request->head ? SOUP_METHOD_HEAD : SOUP_METHOD_GET, request->uri);
  SoupMessageHeaders *headers = soup_message_get_request_headers (message);

  soup_message_add_flags (message, SOUP_MESSAGE_NO_REDIRECT);
  soup_message_headers_append (headers, "Accept-Encoding",
                               request->compressed ? "gzip" : "identity");
  if (request->offset > 0 || request->length > 0)
    add_range (headers, request);
  if (request->fresh)
    {
      soup_message_headers_append (headers, "Cache-Control", "no-cache");
      soup_message_headers_append (headers, "Pragma", "no-cache");
    }
  if (g_uri_get_user (request->uri) != NULL)
    add_credentials (headers, request->uri);
  g_signal_connect (message, "accept-certificate", G_CALLBACK (refuse_certificate), NULL);
  return message;
}

static gint64
parse_date (const char *text)
{
  g_autoptr (GDateTime) date = text != NULL ? soup_date_time_new_from_http_string (text) : NULL;

  return date != NULL ? g_date_time_to_unix (date) : 0;
}

static gint64
read_retry_after (SoupMessageHeaders *headers)
{
  const char *text = soup_message_headers_get_one (headers, "Retry-After");
  gint64 seconds = 0;
  gint64 now;

  if (text == NULL || g_ascii_string_to_signed (text, 10, 0, G_MAXINT32, &seconds, NULL))
    return seconds;

  /* By the server's clock, since ours may be wrong. */
  now = parse_date (soup_message_headers_get_one (headers, "Date"));
  seconds = parse_date (text) - (now != 0 ? now : g_get_real_time () / G_USEC_PER_SEC);
  return MAX (seconds, 0);
}

/* libsoup's answer for HEAD and for HTTP/2 depends on its version, so the header is read here. */
static guint64
read_length (SoupMessageHeaders *headers)
{
  const char *text = soup_message_headers_get_one (headers, "Content-Length");
  guint64 length = SLW_SIZE_UNKNOWN;

  if (text != NULL && soup_message_headers_get_one (headers, "Transfer-Encoding") == NULL)
    g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT64, &length, NULL);
  return length;
}

static void
read_headers (SoupMessageHeaders *headers, SlwReply *reply)
{
  const char *modified = soup_message_headers_get_one (headers, "Last-Modified");
  const char *type = soup_message_headers_get_content_type (headers, NULL);

  /* Buckets repeat the label of the upload: "gzip,aws-chunked", or "gzip" on an empty file. */
  reply->gzipped = (soup_message_headers_header_contains (headers, "Content-Encoding", "gzip")
                    || soup_message_headers_header_contains (headers, "Content-Encoding", "x-gzip"))
                   && read_length (headers) != 0;
  reply->is_html = type != NULL && g_ascii_strcasecmp (type, "text/html") == 0;
  reply->etag = soup_message_headers_get_one (headers, "ETag");
  /* If-Range does not take a weak ETag. */
  reply->validator =
      reply->etag != NULL && !g_str_has_prefix (reply->etag, "W/") ? reply->etag : modified;
  reply->modified = parse_date (modified);
  reply->cache_control = soup_message_headers_get_list (headers, "Cache-Control");
  reply->retry_after = read_retry_after (headers);
}

static void
read_range (SoupMessageHeaders *headers, SlwReply *reply)
{
  goffset first, last, total;

  if (!soup_message_headers_get_content_range (headers, &first, &last, &total))
    first = total = -1;
  reply->partial = TRUE;
  reply->offset = first >= 0 ? (guint64) first : SLW_SIZE_UNKNOWN;
  reply->total = total >= 0 ? (guint64) total : SLW_SIZE_UNKNOWN;
}

static gboolean
fail_status (const SlwReply *reply, GError **error)
{
  g_autofree char *shown = slw_address_describe (reply->uri);

  switch (reply->status)
    {
    case SOUP_STATUS_NOT_FOUND:
    case SOUP_STATUS_GONE:
      return slw_fail (error, SLW_ERROR_NOT_FOUND, _("The server does not have %s (HTTP %u)."),
                       shown, reply->status);
    case SOUP_STATUS_FORBIDDEN: /* object stores say this of a missing file */
      return slw_fail (error, SLW_ERROR_NOT_FOUND,
                       _("The server does not have %s, or refuses access to it (HTTP %u)."), shown,
                       reply->status);
    case SOUP_STATUS_UNAUTHORIZED:
      return slw_fail (error, SLW_ERROR_SERVER,
                       _("The server wants a valid user name and password for %s (HTTP %u)."),
                       shown, reply->status);
    case SOUP_STATUS_PROXY_AUTHENTICATION_REQUIRED:
      return slw_fail (error, SLW_ERROR_SERVER,
                       _("The proxy wants a valid user name and password (HTTP %u)."),
                       reply->status);
    case SLW_STATUS_TOO_MANY_REQUESTS:
    case SOUP_STATUS_SERVICE_UNAVAILABLE:
      return slw_fail (error, SLW_ERROR_SERVER, _("The server is too busy to send %s (HTTP %u)."),
                       shown, reply->status);
    default:
      return slw_fail (error, SLW_ERROR_SERVER, _("The server failed to send %s (HTTP %u)."), shown,
                       reply->status);
    }
}

gboolean
slw_message_read_reply (SoupMessage *message, const SlwRequest *request, SlwReply *reply,
                        GError **error)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);

  *reply = (SlwReply){ .uri = request->uri, .status = soup_message_get_status (message) };
  read_headers (headers, reply);

  if (reply->status == SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE)
    {
      reply->partial = TRUE;
      reply->offset = reply->total = request->offset;
      reply->gzipped = reply->is_html = FALSE;
      return TRUE;
    }

  if (reply->status == SOUP_STATUS_OK || reply->status == SOUP_STATUS_NON_AUTHORITATIVE)
    reply->total = read_length (headers);
  else if (reply->status == SOUP_STATUS_PARTIAL_CONTENT)
    read_range (headers, reply);
  else
    return fail_status (reply, error);

  if (reply->gzipped && !request->keep_encoding)
    reply->total = SLW_SIZE_UNKNOWN;
  return TRUE;
}

/* Those versions read the line that follows the last chunk into the caller's buffer. */
gboolean
slw_message_was_cut_short (SoupMessage *message, const guint8 *buffer)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);

  return !soup_check_version (3, 6, 5) && buffer[0] == 0
         && soup_message_headers_get_encoding (headers) == SOUP_ENCODING_CHUNKED;
}

static gboolean
fail_certificate (SoupMessage *message, const char *host, GError **error)
{
  guint flaws = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (message), FLAWS_KEY));

  if (flaws & (G_TLS_CERTIFICATE_EXPIRED | G_TLS_CERTIFICATE_NOT_ACTIVATED))
    {
      g_autoptr (GDateTime) now = g_date_time_new_now_local ();
      g_autofree char *date = g_date_time_format (now, "%F");

      return slw_fail (
          error, SLW_ERROR_TLS,
          _("The certificate of %s is not valid on this date. Check this computer’s clock, which says %s."),
          host, date);
    }
  if (flaws == G_TLS_CERTIFICATE_BAD_IDENTITY)
    return slw_fail (error, SLW_ERROR_TLS, _("The certificate of %s belongs to another server."),
                     host);
  return slw_fail (error, SLW_ERROR_TLS, _("The certificate of %s is not trusted."), host);
}

gboolean
slw_message_fail (SoupMessage *message, const GError *cause, GError **error)
{
  const char *host = g_uri_get_host (soup_message_get_uri (message));

  if (g_error_matches (cause, G_TLS_ERROR, G_TLS_ERROR_BAD_CERTIFICATE))
    return fail_certificate (message, host, error);
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    return slw_fail (error, SLW_ERROR_CORRUPT, _("%s sent damaged compressed data."), host);
  if (soup_message_get_status (message) != SOUP_STATUS_NONE)
    return slw_fail (error, SLW_ERROR_NETWORK, _("The connection to %s was lost: %s"), host,
                     cause->message);
  return slw_fail (error, SLW_ERROR_NETWORK, _("Could not reach %s: %s"), host, cause->message);
}
