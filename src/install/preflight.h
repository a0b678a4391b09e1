/* Finds out before a download what would make it fail afterwards. */
#pragma once

#include "install/scan.h"

/* The bytes free on the drive that holds @path, or would. */
guint64 slw_preflight_free_space (const char *path);

/* Checks that the locked @dir can take the files that @scan is to write, in @space bytes. With
 * @runs_here, the game's program is among them. @ignore_modes says whether the filesystem fails to
 * store modes. */
gboolean slw_preflight (const SlwInstallDir *dir, const SlwScan *scan, guint64 space,
                        gboolean runs_here, gboolean *ignore_modes, GError **error);
