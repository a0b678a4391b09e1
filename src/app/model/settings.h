/* The preferences that are the window's alone: speed-limit, launch-options and start-when-ready.
 * Each game of each branded launcher has its own. */
#pragma once

#include "core/game.h"

#include <gio/gio.h>

/* Fails if the launcher's schema is not installed. Reads the disk. */
GSettingsSchema *slw_settings_find_schema (GError **error);

GSettings *slw_settings_new (GSettingsSchema *schema, const SlwGame *game);
