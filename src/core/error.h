/* The engine's error domain. Each code has a stable name that scripts and support staff rely on,
 * and a row in docs/support.md. Cancellation is G_IO_ERROR_CANCELLED. */
#pragma once

#include <gio/gio.h>

#define SLW_ERROR (slw_error_quark ())

typedef enum
{
  SLW_ERROR_FAILED,
  SLW_ERROR_USAGE,
  SLW_ERROR_GAME_FILE,

  SLW_ERROR_NETWORK,   /* unreachable, dropped or stalled: waiting may help */
  SLW_ERROR_SERVER,    /* it answered with an error */
  SLW_ERROR_NOT_FOUND, /* it lacks the feed or a file */
  SLW_ERROR_TLS,
  SLW_ERROR_INSECURE, /* unsigned content over an unprotected connection */
  SLW_ERROR_WEB_PAGE,
  SLW_ERROR_CORRUPT, /* fetched bytes do not match their digest or size */

  SLW_ERROR_FEED_INVALID,
  SLW_ERROR_FEED_STALE,
  SLW_ERROR_SUPERSEDED, /* a summary no longer holds: prepare again */
  SLW_ERROR_TOO_NEW,    /* a feed, index or ledger of a later format */
  SLW_ERROR_SIGNATURE,
  SLW_ERROR_WRONG_GAME,
  SLW_ERROR_NO_RELEASE, /* no such channel, platform, version or component */
  SLW_ERROR_UNSAFE_PATH,
  SLW_ERROR_TOO_LARGE, /* past a documented limit */

  SLW_ERROR_NO_SPACE,
  SLW_ERROR_PERMISSION,
  SLW_ERROR_READ_ONLY,
  SLW_ERROR_NO_EXEC,
  SLW_ERROR_UNAVAILABLE, /* the drive is not mounted */
  SLW_ERROR_FILESYSTEM,  /* it cannot hold a name, a link or a file that large */
  SLW_ERROR_DISK,
  SLW_ERROR_BUSY,

  SLW_ERROR_NOT_INSTALLED,
  SLW_ERROR_UPDATE_REQUIRED,
  SLW_ERROR_LAUNCH,
  SLW_ERROR_GAME_CRASHED,
  SLW_ERROR_UNKNOWN_ASSET,

  SLW_ERROR_KEY,
  SLW_ERROR_BUILD,
  SLW_ERROR_SITE,
} SlwError;

#define SLW_N_ERRORS (SLW_ERROR_SITE + 1)

GQuark slw_error_quark (void);

/* "no-space" for SLW_ERROR_NO_SPACE, and so on. */
const char *slw_error_code_name (SlwError code);

/* The stable name of any error: a code's, "cancelled", or "failed" for other domains. */
const char *slw_error_name (const GError *error);

/* Sets @error and returns FALSE. */
gboolean slw_fail (GError **error, SlwError code, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* The same for a failed system call: errno chooses the code, and its text ends the message. */
gboolean slw_fail_errno (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);
