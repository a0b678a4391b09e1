/* The one retry policy: after a failure, whether to ask again, where, and when. No I/O. */
#pragma once

#include <glib.h>

#define SLW_RETRIES 4
#define SLW_MAX_MIRRORS 32

/* Of one object. Start with all zeros but the first three members. */
typedef struct
{
  guint n_mirrors;
  guint mirror;     /* where to ask next */
  guint bad_copies; /* how many to put up with from each mirror; 0 leaves it to SLW_RETRIES */

  guint outages; /* since the last attempt that made progress */
  guint rejections;
  guint moves;
  guint32 refused;    /* a bit for each mirror that it is no use asking again */
  gboolean rejected;  /* this mirror has sent a bad copy */
  gboolean new_query; /* use an address that no cache has seen */
  GError *error;      /* the failure to report */
  guint error_mirror;
} SlwRetry;

void slw_retry_clear (SlwRetry *retry);

/* Takes note of @error. Returns how many microseconds to wait, or -1 to give up. An outage costs
 * nothing if the attempt @made_progress. */
gint64 slw_retry_after (SlwRetry *retry, const GError *error, gboolean made_progress);

/* Whether @error says that the server or the way to it is down, rather than one object wrong. */
gboolean slw_error_is_outage (const GError *error);
