/* The support report. */
#pragma once

#include "core/game.h"

/* Plain English text with no user name, home path or URL credentials. @extra is a front end's own
 * lines, or NULL. It uses no network and never fails. The network's state is the default
 * GNetworkMonitor's, which the main thread should have had time to update. Blocks on the disk; any
 * thread. */
char *slw_report_build (SlwGame *game, const char *dir, const char *extra);
