#include "core/error.h"

#include <errno.h>

/* clang-format off */
G_DEFINE_QUARK (slw-error-quark, slw_error)
/* clang-format on */

static const char *const names[SLW_N_ERRORS] = {
  [SLW_ERROR_FAILED] = "failed",
  [SLW_ERROR_USAGE] = "usage",
  [SLW_ERROR_GAME_FILE] = "game-file",
  [SLW_ERROR_NETWORK] = "network",
  [SLW_ERROR_SERVER] = "server",
  [SLW_ERROR_NOT_FOUND] = "not-found",
  [SLW_ERROR_TLS] = "tls",
  [SLW_ERROR_INSECURE] = "insecure",
  [SLW_ERROR_WEB_PAGE] = "web-page",
  [SLW_ERROR_CORRUPT] = "corrupt",
  [SLW_ERROR_FEED_INVALID] = "feed-invalid",
  [SLW_ERROR_FEED_STALE] = "feed-stale",
  [SLW_ERROR_SUPERSEDED] = "superseded",
  [SLW_ERROR_TOO_NEW] = "too-new",
  [SLW_ERROR_SIGNATURE] = "signature",
  [SLW_ERROR_WRONG_GAME] = "wrong-game",
  [SLW_ERROR_NO_RELEASE] = "no-release",
  [SLW_ERROR_UNSAFE_PATH] = "unsafe-path",
  [SLW_ERROR_TOO_LARGE] = "too-large",
  [SLW_ERROR_NO_SPACE] = "no-space",
  [SLW_ERROR_PERMISSION] = "permission",
  [SLW_ERROR_READ_ONLY] = "read-only",
  [SLW_ERROR_NO_EXEC] = "noexec",
  [SLW_ERROR_UNAVAILABLE] = "unavailable",
  [SLW_ERROR_FILESYSTEM] = "filesystem",
  [SLW_ERROR_DISK] = "disk",
  [SLW_ERROR_BUSY] = "busy",
  [SLW_ERROR_NOT_INSTALLED] = "not-installed",
  [SLW_ERROR_UPDATE_REQUIRED] = "update-required",
  [SLW_ERROR_LAUNCH] = "launch",
  [SLW_ERROR_GAME_CRASHED] = "game-crashed",
  [SLW_ERROR_UNKNOWN_ASSET] = "unknown-asset",
  [SLW_ERROR_KEY] = "key",
  [SLW_ERROR_BUILD] = "build",
  [SLW_ERROR_SITE] = "site",
};

const char *
slw_error_code_name (SlwError code)
{
  g_return_val_if_fail (code < SLW_N_ERRORS, names[SLW_ERROR_FAILED]);

  return names[code];
}

const char *
slw_error_name (const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return "cancelled";

  return slw_error_code_name (error->domain == SLW_ERROR ? error->code : SLW_ERROR_FAILED);
}

gboolean
slw_fail (GError **error, SlwError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (SLW_ERROR, code, format, arguments));
  va_end (arguments);

  return FALSE;
}

static SlwError
code_for_errno (int number)
{
  switch (number)
    {
    case ENOSPC:
    case EDQUOT:
      return SLW_ERROR_NO_SPACE;
    case EACCES:
    case EPERM:
      return SLW_ERROR_PERMISSION;
    case EROFS:
      return SLW_ERROR_READ_ONLY;
    case ENODEV:
    case ENOMEDIUM:
    case ENOTCONN:
    case ESTALE:
      return SLW_ERROR_UNAVAILABLE;
    case EFBIG:
    case EILSEQ:
    case ENAMETOOLONG:
    case ENOSYS:
    case EOPNOTSUPP:
    case EXDEV:
      return SLW_ERROR_FILESYSTEM;
    default:
      return SLW_ERROR_DISK;
    }
}

gboolean
slw_fail_errno (GError **error, const char *format, ...)
{
  int number = errno;
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  return slw_fail (error, code_for_errno (number), "%s: %s", message, g_strerror (number));
}
