#include "net/transfer.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "net/address.h"
#include "net/alarm.h"
#include "net/local.h"
#include "net/message.h"

#define STALL_SECONDS 30
#define MAX_REDIRECTS 10
#define BUFFER_SIZE (128 * 1024)
/* After this many reads, the other transfers get their turn. */
#define READS_PER_TURN 16
#define WATCH_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)
#define THROTTLE_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)

struct SlwLine
{
  SlwClient *client;
  SlwThrottle *throttle;
  gint64 patience;
  gint64 last_progress; /* of any transfer */
  guint8 buffer[BUFFER_SIZE];
};

struct SlwTransfer
{
  SlwLine *line;
  const SlwTransferFuncs *funcs;
  gpointer data;
  SlwRequest request; /* owns its address */
  char *if_range;
  guint redirects;
  gboolean started;
  gboolean paused;
  SlwEnding ending;

  GCancellable *cancellable;
  SoupMessage *message; /* NULL for a local file */
  GInputStream *body;
  GInputStream *decoded; /* the body, or a decoder that reads it */
  guint64 left;          /* of a local range */
  SlwAlarm *alarm;
  GSource *readable;

  gint64 last_progress;
  gsize since_progress;
  gboolean cut_off; /* at the last look */
};

SlwLine *
slw_line_new (SlwClient *client, SlwThrottle *throttle)
{
  SlwLine *line = g_new (SlwLine, 1);
  const char *setting = g_getenv ("SLIPWAY_STALL_SECONDS");
  gint64 seconds = STALL_SECONDS;

  if (setting != NULL)
    g_ascii_string_to_signed (setting, 10, 1, G_MAXINT32, &seconds, NULL);
  line->client = client;
  line->throttle = throttle;
  line->patience = seconds * G_TIME_SPAN_SECOND;
  line->last_progress = 0;
  return line;
}

void
slw_line_free (SlwLine *line)
{
  g_free (line);
}

static void
wake_in (SlwTransfer *transfer, gint64 delay)
{
  g_source_set_ready_time (transfer->alarm, delay > 0 ? g_get_monotonic_time () + delay : 0);
}

static void
note_progress (SlwTransfer *transfer)
{
  transfer->last_progress = transfer->line->last_progress = g_get_monotonic_time ();
  transfer->since_progress = 0;
}

static gssize
read_now (GInputStream *stream, guint8 *buffer, gsize size, GError **error)
{
  return g_pollable_input_stream_read_nonblocking (G_POLLABLE_INPUT_STREAM (stream), buffer, size,
                                                   NULL, error);
}

/* A connection is used again only if its body was read to the end. What is left of an error page or
 * a redirect has usually arrived already. */
static gboolean
drain (SlwTransfer *transfer)
{
  guint8 rest[4096];
  gssize count = 1;

  for (guint i = 0; i < 4 && count > 0; i++)
    count = read_now (transfer->body, rest, sizeof rest, NULL);
  return count == 0;
}

static void
hang_up (SlwTransfer *transfer, gboolean at_end)
{
  g_clear_pointer (&transfer->readable, slw_alarm_free);
  if (!at_end && transfer->message != NULL && transfer->body != NULL)
    at_end = drain (transfer);
  /* Closing would otherwise wait for the rest of the body. */
  if (!at_end)
    g_cancellable_cancel (transfer->cancellable);
  if (transfer->body != NULL)
    g_input_stream_close (transfer->body, transfer->cancellable, NULL);

  g_clear_object (&transfer->decoded);
  g_clear_object (&transfer->body);
  g_clear_object (&transfer->cancellable);
  if (transfer->message != NULL)
    slw_client_release (g_steal_pointer (&transfer->message), at_end);
}

/* The transfer may be gone afterwards. */
static void
end (SlwTransfer *transfer, gboolean at_end)
{
  SlwEnding ending = transfer->ending;

  hang_up (transfer, at_end);
  g_source_set_ready_time (transfer->alarm, -1);
  transfer->funcs->ended (&ending, transfer->data);
}

static gssize
read_local (SlwTransfer *transfer, gsize size, GError **error)
{
  g_autoptr (GError) cause = NULL;
  gssize count = g_input_stream_read (transfer->body, transfer->line->buffer,
                                      MIN (size, transfer->left), NULL, &cause);

  if (count < 0)
    slw_fail (error, SLW_ERROR_DISK, "%s", cause->message);
  else
    transfer->left -= (gsize) count;
  return count;
}

/* Returns -1 with no error if nothing has arrived. */
static gssize
read_remote (SlwTransfer *transfer, gsize size, GError **error)
{
  guint8 *buffer = transfer->line->buffer;
  g_autoptr (GError) cause = NULL;
  gssize count;

  buffer[0] = 0;
  /* libsoup needs room for a chunk's framing. */
  count = read_now (transfer->decoded, buffer, MAX (size, 128), &cause);
  if (count == 0 && transfer->decoded == transfer->body
      && slw_message_was_cut_short (transfer->message, buffer))
    g_set_error_literal (&cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, _("The reply ended early."));

  if (cause == NULL)
    return count;
  if (!g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
    slw_message_fail (transfer->message, cause, error);
  return -1;
}

static void pump (SlwTransfer *transfer);

static gboolean
became_readable (GObject *stream, gpointer data)
{
  pump (data);
  return G_SOURCE_REMOVE;
}

static void
wait_until_readable (SlwTransfer *transfer)
{
  transfer->readable =
      g_pollable_input_stream_create_source (G_POLLABLE_INPUT_STREAM (transfer->body), NULL);
  g_source_set_callback (transfer->readable, G_SOURCE_FUNC (became_readable), transfer, NULL);
  g_source_attach (transfer->readable, g_main_context_get_thread_default ());
}

/* Reads once, and returns whether to go on at once. If not, the transfer may be gone. */
static gboolean
pump_once (SlwTransfer *transfer)
{
  SlwLine *line = transfer->line;
  gsize size = slw_throttle_get_allowance (line->throttle);
  gssize count;

  if (transfer->paused || size == 0)
    {
      note_progress (transfer);
      wake_in (transfer, transfer->paused ? WATCH_INTERVAL : THROTTLE_INTERVAL);
      return FALSE;
    }

  size = MIN (size, BUFFER_SIZE);
  count = transfer->message != NULL ? read_remote (transfer, size, &transfer->ending.error)
                                    : read_local (transfer, size, &transfer->ending.error);
  if (count < 0 && transfer->ending.error == NULL)
    {
      wait_until_readable (transfer);
      return FALSE;
    }
  if (count <= 0 || !transfer->funcs->received (line->buffer, (gsize) count, transfer->data))
    {
      end (transfer, count == 0 && transfer->decoded == transfer->body);
      return FALSE;
    }

  slw_throttle_spend (line->throttle, (gsize) count);
  transfer->cut_off = FALSE;
  transfer->since_progress += (gsize) count;
  if (transfer->since_progress >= SLW_REAL_PROGRESS)
    note_progress (transfer);
  return TRUE;
}

static void
pump (SlwTransfer *transfer)
{
  g_clear_pointer (&transfer->readable, slw_alarm_free);
  for (guint i = 0; i < READS_PER_TURN; i++)
    if (!pump_once (transfer))
      return;
  wake_in (transfer, 0);
}

static void
deliver (SlwTransfer *transfer, const SlwReply *reply)
{
  gboolean has_body =
      !transfer->request.head && reply->status != SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE;

  note_progress (transfer);
  if (!transfer->funcs->replied (reply, transfer->data) || !has_body)
    {
      end (transfer, FALSE);
      return;
    }

  if (reply->gzipped && !transfer->request.keep_encoding)
    {
      g_autoptr (GZlibDecompressor) gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);

      transfer->decoded = g_converter_input_stream_new (transfer->body, G_CONVERTER (gzip));
    }
  else
    transfer->decoded = g_object_ref (transfer->body);
  pump (transfer);
}

static void begin (SlwTransfer *transfer);

static void
follow (SlwTransfer *transfer, const char *location)
{
  SlwRequest *request = &transfer->request;
  GUri *uri = NULL;

  if (transfer->redirects++ < MAX_REDIRECTS)
    uri = slw_address_follow (request->uri, location, request->needs_protection,
                              &transfer->ending.error);
  else
    slw_fail (&transfer->ending.error, SLW_ERROR_SERVER, _("%s redirects in a circle."),
              g_uri_get_host (request->uri));
  if (uri == NULL)
    {
      end (transfer, FALSE);
      return;
    }

  hang_up (transfer, FALSE);
  g_uri_unref (request->uri);
  request->uri = uri;
  begin (transfer);
}

static void
sent (GInputStream *body, const GError *error, gpointer data)
{
  SlwTransfer *transfer = data;
  SlwEnding *ending = &transfer->ending;
  const char *location;
  SlwReply reply;

  if (body == NULL)
    {
      slw_message_fail (transfer->message, error, &ending->error);
      end (transfer, FALSE);
      return;
    }

  transfer->body = g_object_ref (body);
  ending->status = soup_message_get_status (transfer->message);
  location = soup_message_headers_get_one (soup_message_get_response_headers (transfer->message),
                                           "Location");
  if (SOUP_STATUS_IS_REDIRECTION (ending->status) && location != NULL)
    follow (transfer, location);
  else if (slw_message_read_reply (transfer->message, &transfer->request, &reply, &ending->error))
    deliver (transfer, &reply);
  else
    {
      ending->retry_after = reply.retry_after;
      end (transfer, FALSE);
    }
}

static void
begin (SlwTransfer *transfer)
{
  const SlwRequest *request = &transfer->request;
  GError **error = &transfer->ending.error;
  SlwReply reply = { 0 };

  transfer->started = TRUE;
  transfer->cancellable = g_cancellable_new ();
  transfer->last_progress = g_get_monotonic_time ();
  wake_in (transfer, WATCH_INTERVAL);

  if (slw_address_is_local (request->uri))
    transfer->body = slw_local_open (request, &reply, error);
  else if (!request->needs_protection || slw_address_check_protected (request->uri, error))
    transfer->message = slw_client_send (transfer->line->client, request, transfer->cancellable,
                                         sent, transfer, error);

  if (transfer->body != NULL)
    deliver (transfer, &reply);
  else if (transfer->message == NULL)
    end (transfer, FALSE);
}

static gboolean
has_stalled (SlwTransfer *transfer)
{
  SlwLine *line = transfer->line;
  gint64 since = transfer->last_progress;

  /* A server may serve the streams of a connection one by one. */
  if (slw_client_is_sharing (line->client, transfer->message))
    since = MAX (since, line->last_progress);
  return g_get_monotonic_time () - since >= line->patience;
}

/* Looks at a transfer that waits for the server. */
static gboolean
check_health (SlwTransfer *transfer, GError **error)
{
  SlwClient *client = transfer->line->client;
  const char *host = g_uri_get_host (transfer->request.uri);
  gboolean was_cut_off = transfer->cut_off;

  /* The second look leaves time to read what came before the end. */
  transfer->cut_off = slw_client_is_cut_off (client, transfer->message);
  transfer->ending.stalled = has_stalled (transfer);
  if (!transfer->ending.stalled && !(was_cut_off && transfer->cut_off))
    return TRUE;

  slw_client_cut_off (client, transfer->message);
  if (transfer->ending.stalled)
    return slw_fail (error, SLW_ERROR_NETWORK, _("The connection to %s has stalled."), host);
  return slw_fail (error, SLW_ERROR_NETWORK, _("The connection to %s was lost."), host);
}

static gboolean
woken (gpointer data)
{
  SlwTransfer *transfer = data;

  wake_in (transfer, WATCH_INTERVAL);
  if (!transfer->started)
    begin (transfer);
  else if (transfer->decoded != NULL && transfer->readable == NULL)
    pump (transfer);
  else if (!check_health (transfer, &transfer->ending.error))
    end (transfer, FALSE);
  return G_SOURCE_CONTINUE;
}

SlwTransfer *
slw_transfer_start (SlwLine *line, const SlwRequest *request, const SlwTransferFuncs *funcs,
                    gpointer data)
{
  SlwTransfer *transfer = g_new0 (SlwTransfer, 1);

  transfer->line = line;
  transfer->funcs = funcs;
  transfer->data = data;
  transfer->request = *request;
  transfer->request.uri = g_uri_ref (request->uri);
  transfer->request.if_range = transfer->if_range = g_strdup (request->if_range);
  transfer->left = request->length > 0 ? request->length : G_MAXUINT64;
  transfer->alarm = slw_alarm_new (woken, transfer);
  wake_in (transfer, 0);
  return transfer;
}

void
slw_transfer_free (SlwTransfer *transfer)
{
  hang_up (transfer, FALSE);
  slw_alarm_free (transfer->alarm);
  g_uri_unref (transfer->request.uri);
  g_free (transfer->if_range);
  g_free (transfer);
}

void
slw_transfer_set_paused (SlwTransfer *transfer, gboolean paused)
{
  if (transfer->paused && !paused)
    wake_in (transfer, 0);
  transfer->paused = paused;
}
