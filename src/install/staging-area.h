/* The names in .slipway/stage. Staged data is its own resume record, so a name says exactly what
 * its file is to become:
 *
 *   KEY        a file being built by offset; KEY covers its path and its pieces' digests
 *   KEY.QUICK  the same for content with no digest to check, so the name holds its quick digest
 *   HEX.part   the start of a streamed piece, not verified yet */
#pragma once

#include "core/release.h"

#define SLW_STAGED_MANIFEST "manifest"

typedef struct
{
  char *name;
  guint64 quick; /* from the name, or 0 */
  guint64 held;  /* the size of a partial piece, or 0 */
} SlwStagedEntry;

/* Maps what comes before the dot in each name to its SlwStagedEntry. @stage may be -1. */
GHashTable *slw_staging_area_list (int stage, GError **error);
const SlwStagedEntry *slw_staging_area_find (GHashTable *entries, const char *name);

void slw_staging_area_empty (int stage);

/* @quick is 0 where it is not known yet, which gives the key alone. */
char *slw_staged_name (const SlwRelease *release, const SlwFile *file, guint64 quick);

/* The partial file of a raw source. */
char *slw_partial_name (const SlwRelease *release, const SlwSource *source);
