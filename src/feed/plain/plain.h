/* Plain feeds: the manifests of existing hot-update servers. No I/O. */
#pragma once

#include "core/release.h"

/* Bounds any feed as fetched. */
#define SLW_MAX_MANIFEST_SIZE (128 * 1024 * 1024)

typedef struct
{
  const char *name;         /* the manifest's file name, which becomes the manifest_name */
  const char *platform;     /* or NULL */
  const char *game_version; /* or NULL */
} SlwPlainContext;

/* Tells the format from the content and returns a sealed release. A web page is
 * SLW_ERROR_WEB_PAGE. A row for the manifest itself is left out. Where the format has no digests,
 * pieces have SLW_DIGEST_NONE, which a site replaces by tags. */
SlwRelease *slw_plain_read (GBytes *manifest, const SlwPlainContext *context, GError **error);

/* The usual paths of manifests, to look for when a feed is given as a folder. */
GStrv slw_plain_dup_usual_paths (const char *platform);
