/* Requests and replies as libsoup's messages, and its failures as the engine's errors. */
#pragma once

#include <libsoup/soup.h>

#include "net/request.h"

SoupMessage *slw_message_new (const SlwRequest *request);

/* Fills in @reply, and fails if it is not a success. @reply borrows from @message. */
gboolean slw_message_read_reply (SoupMessage *message, const SlwRequest *request, SlwReply *reply,
                                 GError **error);

/* Whether the body may have ended without its last chunk, which libsoup before 3.6.5 reports as a
 * clean end. @buffer is that of the read which returned 0, and began with a zero byte. */
gboolean slw_message_was_cut_short (SoupMessage *message, const guint8 *buffer);

/* Sets @error for @cause, a failure to send @message or to read its body. Returns FALSE. */
gboolean slw_message_fail (SoupMessage *message, const GError *cause, GError **error);
