/* Adds a build to a native site as a new release. */
#pragma once

#include "core/progress.h"
#include "publish/build.h"
#include "publish/edit.h"

#define SLW_DEFAULT_BASES 3
#define SLW_DEFAULT_LEVEL 9

typedef struct
{
  const char *version;
  const char *channel;
  const char *platform;
  const char *notes; /* or NULL */
  gboolean required;
  gboolean repack; /* reuse none of the site's frames */
  guint n_bases;   /* how many of the channel's releases get patches */
  int level;       /* zstd's */
} SlwPublishOptions;

/* What a player with every component downloads, the index included. */
typedef struct
{
  char *from; /* a version, or NULL for a first install */
  guint64 bytes;
} SlwDownload;

/* Writes the release's objects, adds it to the feed of @edit and commits that. It may add to the
 * build's remarks. Returns SlwDownload, the first install's first. Blocks. Without a @game,
 * the release has the rules of the one that it follows. */
GArray *slw_publish (SlwEdit *edit, SlwBuild *build, const SlwGame *game,
                     const SlwPublishOptions *options, SlwProgress *progress,
                     GCancellable *cancellable, GError **error);
