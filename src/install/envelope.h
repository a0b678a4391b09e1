/* How the files in the state folder are stored: a four-letter tag, a 32-bit format version, the
 * quick digest of the rest, and then one GVariant, all little-endian. */
#pragma once

#include <glib.h>

#define SLW_MAX_STATE_FILE_SIZE ((gsize) G_MAXINT32)

/* Consumes a floating @value. */
GBytes *slw_envelope_wrap (const char *tag, guint32 version, GVariant *value);

/* Fails as SLW_ERROR_TOO_NEW for a later version, else as SLW_ERROR_CORRUPT. */
GVariant *slw_envelope_unwrap (GBytes *bytes, const char *tag, guint32 version, const char *type,
                               GError **error);
