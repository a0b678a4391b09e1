/* What is asked of a server or a local folder, and what it says before the body. */
#pragma once

#include <libsoup/soup.h>

#include "core/release.h"

/* libsoup has no name for it. */
#define SLW_STATUS_TOO_MANY_REQUESTS 429

static inline gboolean
slw_status_is_busy (guint status)
{
  return status == SLW_STATUS_TOO_MANY_REQUESTS || status == SOUP_STATUS_SERVICE_UNAVAILABLE;
}

typedef struct
{
  GUri *uri;
  gboolean head;
  guint64 offset;
  guint64 length;       /* 0: to the end */
  const char *if_range; /* or NULL */

  gboolean bulk;             /* the body is large, so the reader must be able to hold it back */
  gboolean may_shorten;      /* the body may be large, and the caller can take it in parts */
  gboolean cautious;         /* an earlier attempt failed: share no connection */
  gboolean fresh;            /* go past caches */
  gboolean compressed;       /* ask for gzip */
  gboolean keep_encoding;    /* do not undo a Content-Encoding */
  gboolean needs_protection; /* the content is unsigned */
} SlwRequest;

/* A range past the end gives a partial reply with no body, whose total is its offset. The strings
 * and the address are borrowed for the length of the call that gets the reply. */
typedef struct
{
  GUri *uri;        /* after redirects */
  guint status;     /* 0 for a local file */
  gboolean partial; /* a range was honoured, though perhaps not the one that was asked for */
  guint64 offset;   /* of the body in the object, or SLW_SIZE_UNKNOWN */
  guint64 total;    /* the object's size, or SLW_SIZE_UNKNOWN */
  gboolean gzipped; /* it was labelled so, whether or not that is undone */
  gboolean is_html;

  const char *etag;          /* or NULL */
  const char *validator;     /* for If-Range, or NULL */
  gint64 modified;           /* Unix time, or 0 */
  const char *cache_control; /* or NULL */
  gint64 retry_after;        /* seconds, or 0 */
} SlwReply;
