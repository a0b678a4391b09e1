/* The platform whose manifest to look for in a folder, where a format keeps one for each. */
#pragma once

#include "core/game.h"

/* The game's Platform, else the one that its feed is named after, else the only one that the local
 * @folder has, else NULL. Several are SLW_ERROR_NO_RELEASE. @folder may be NULL. */
char *slw_site_dup_platform (const SlwGame *game, const char *folder, GError **error);
