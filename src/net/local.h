/* A request for a local file, answered as a server would. */
#pragma once

#include <gio/gio.h>

#include "net/request.h"

/* Returns the file from the request's offset on. The caller stops at its length. */
GInputStream *slw_local_open (const SlwRequest *request, SlwReply *reply, GError **error);
