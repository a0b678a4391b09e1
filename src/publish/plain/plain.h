/* Publishes a build as a plain feed. */
#pragma once

#include "core/progress.h"
#include "publish/build.h"

typedef struct
{
  const char *format;  /* "version-txt", "abmd5", "version-config", "filelist" or "server-info" */
  const char *site;    /* the folder to write */
  const SlwGame *game; /* or NULL; the rest may be NULL too */
  const char *version;
  const char *platform;
  const char *notes;
} SlwPlainOptions;

typedef struct
{
  char *manifest_path;
  guint files;
  guint files_changed;
  guint64 download_bytes; /* for a player who has the release that this one replaces */
} SlwPlainResult;

void slw_plain_result_free (SlwPlainResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwPlainResult, slw_plain_result_free)

/* Writes the files, then the manifest. It may add to the build's remarks. Blocks. */
SlwPlainResult *slw_publish_plain (SlwBuild *build, const SlwPlainOptions *options,
                                   SlwProgress *progress, GCancellable *cancellable,
                                   GError **error);
