/* Chunks and hashes a build on every core, within one large file too. */
#pragma once

#include "publish/draft.h"

/* Adds the files of @build, with their pieces, to the draft's release. */
gboolean slw_split_build (SlwDraft *draft, const SlwBuild *build, GError **error);

/* Sets the error for a file that is being written to, and returns FALSE. */
gboolean slw_fail_build_changed (const char *path, GError **error);
