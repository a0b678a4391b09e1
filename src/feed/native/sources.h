/* The table of sources, which an index and a patch object share. */
#pragma once

#include "core/release.h"
#include "feed/native/column.h"

/* Appends @sources, which yield pieces of @release, to @parent. */
void slw_sources_write (GByteArray *parent, const SlwRelease *release, const GArray *sources);

/* Takes a table out of @parent and adds it to @sources, an array of @release's. The caller is left
 * to check them. With no @release, their yields are not to be used, and addresses are borrowed. */
gboolean slw_sources_read (SlwColumn *parent, SlwRelease *release, GArray *sources);
