/* One attempt at one request, over HTTP or from a local file: it follows redirects, undoes gzip,
 * keeps to the speed limit and gives up on a stall. It never retries. */
#pragma once

#include "net/client.h"
#include "net/throttle.h"

/* What the transfers of one run share. */
typedef struct SlwLine SlwLine;

/* @client has been entered, and stays so until the line is freed. @throttle may be NULL. */
SlwLine *slw_line_new (SlwClient *client, SlwThrottle *throttle);
void slw_line_free (SlwLine *line);

/* How a transfer ended. */
typedef struct
{
  GError *error;      /* or NULL; the callee owns it */
  guint status;       /* of the last reply, or 0 */
  gint64 retry_after; /* seconds, or 0 */
  gboolean stalled;
} SlwEnding;

/* These are called from the client's context, never from slw_transfer_start(). The first two return
 * FALSE to end the transfer there, with no error. Only ended() may free it. */
typedef struct
{
  gboolean (*replied) (const SlwReply *reply, gpointer data);
  gboolean (*received) (const guint8 *bytes, gsize size, gpointer data);
  void (*ended) (const SlwEnding *ending, gpointer data);
} SlwTransferFuncs;

/* A transfer that brings fewer bytes than this in 30 seconds has stalled. SLIPWAY_STALL_SECONDS
 * changes the time. */
#define SLW_REAL_PROGRESS 4096

typedef struct SlwTransfer SlwTransfer;

SlwTransfer *slw_transfer_start (SlwLine *line, const SlwRequest *request,
                                 const SlwTransferFuncs *funcs, gpointer data);

/* Stops it if it runs. Nothing is called afterwards. */
void slw_transfer_free (SlwTransfer *transfer);

/* Holds the body back. Paused time is not a stall. */
void slw_transfer_set_paused (SlwTransfer *transfer, gboolean paused);
