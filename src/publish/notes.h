/* Release notes. Each index carries the recent history, so that a player who skipped releases reads
 * all that is new with no further request. */
#pragma once

#include "core/release.h"

/* A notes file's text, without a byte order mark or carriage returns. */
char *slw_notes_load (const char *path, GError **error);

/* Gives @release its own note, which may be NULL, and as many of @previous's as fit. */
void slw_notes_add (SlwRelease *release, const char *text, const SlwRelease *previous);
