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

/* A table from an asset's name to a GStrv: the name, its file or "", and the assets it depends on.
 */
GHashTable *slw_plain_assets_new (void);

/* Puts the assets that @release's manifest names, if any, in @assets. They are read on demand
 * because they may be larger than all the rest of the release, and an update has no use for them.
 */
void slw_plain_list_assets (const SlwRelease *release, GHashTable *assets);

/* The usual paths of manifests, to look for when a feed is given as a folder. */
GStrv slw_plain_dup_usual_paths (const char *platform);

typedef struct SlwPlainFormat SlwPlainFormat;

/* The format that --format calls @id. An unknown one is SLW_ERROR_USAGE. */
const SlwPlainFormat *slw_plain_format_find (const char *id, GError **error);

/* The format that @manifest looks like. It may still be malformed. */
const SlwPlainFormat *slw_plain_format_detect (GBytes *manifest, GError **error);

/* Where a site may keep a manifest of @format, most likely first. @feed_name is the file that
 * players ask for, or NULL. The list is empty if the path depends on a @platform that is NULL. */
GStrv slw_plain_format_dup_paths (const SlwPlainFormat *format, const char *platform,
                                  const char *feed_name);

/* The platform that a manifest's name gives, as iOS_VersionConfig.json does, or NULL. */
char *slw_plain_format_dup_platform (const SlwPlainFormat *format, const char *feed_name);

typedef struct
{
  const char *path;
  guint64 size;
  SlwDigest digest;
  char *place; /* set by a writer that keeps the file at another path from the manifest's folder */
} SlwPlainFile;

/* What to write. Only the name, the files and the remarks are never NULL. */
typedef struct
{
  SlwPlainContext context;
  GArray *files; /* SlwPlainFile, in strcmp() order */
  const char *version;
  const char *notes;
  const char *feed;   /* the URI at which players will find the site */
  GBytes *previous;   /* a readable manifest of the same format, whose spelling is kept */
  GBytes *own;        /* the manifest that the build came with */
  GPtrArray *remarks; /* takes sentences for the publisher */
} SlwPlainDraft;

/* The manifest for @draft, which reads back as exactly its files. What the format or its in-game
 * clients cannot take is SLW_ERROR_USAGE for a setting, and SLW_ERROR_BUILD for a file. */
GBytes *slw_plain_write (const SlwPlainFormat *format, SlwPlainDraft *draft, GError **error);
