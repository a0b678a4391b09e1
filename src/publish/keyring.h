/* Where a studio's secret keys are found and made. */
#pragma once

#include "feed/native/key.h"

/* Secret keys as text, for a CI service. */
#define SLW_KEY_VARIABLE "SLIPWAY_SECRET_KEY"

/* The game's key in the user's config folder. */
char *slw_keyring_dup_default_path (const char *game_id);

/* The distinct keys (SlwKey) at @paths and in SLW_KEY_VARIABLE; with neither, the default one. */
GPtrArray *slw_keyring_load (const char *const *paths, const char *game_id, GError **error);

/* Loads the key at @path, or makes one there that only the user can read. */
SlwKey *slw_keyring_ensure (const char *path, gboolean *created, GError **error);
