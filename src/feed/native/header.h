/* What an index, a patch object and a delta frame start with: four letters and a format number. */
#pragma once

#include "feed/native/column.h"

void slw_header_write (GByteArray *out, const char *magic);

/* Fails as damaged, or as SLW_ERROR_TOO_NEW. */
gboolean slw_header_read (SlwColumn *in, const char *magic, GError **error);

/* Sets the error for an index or patch object that cannot be read, and returns FALSE. */
gboolean slw_fail_damaged_index (GError **error);
