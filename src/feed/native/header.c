#include "feed/native/header.h"

#include "core/error.h"

#include <glib/gi18n-lib.h>

#define MAGIC_SIZE 4
#define FORMAT 1

void
slw_header_write (GByteArray *out, const char *magic)
{
  g_byte_array_append (out, (const guint8 *) magic, MAGIC_SIZE);
  slw_column_write_number (out, FORMAT);
}

gboolean
slw_header_read (SlwColumn *in, const char *magic, GError **error)
{
  const guint8 *found = slw_column_read_bytes (in, MAGIC_SIZE);
  guint64 format = slw_column_read_number (in);

  if (format == 0 || memcmp (found, magic, MAGIC_SIZE) != 0)
    return slw_fail_damaged_index (error);
  if (format > FORMAT)
    return slw_fail (
        error, SLW_ERROR_TOO_NEW,
        _("This release was written by a newer version of Slipway. Update the launcher."));
  return TRUE;
}

gboolean
slw_fail_damaged_index (GError **error)
{
  return slw_fail (error, SLW_ERROR_FEED_INVALID, _("The release’s list of files is damaged"));
}
