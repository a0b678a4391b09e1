/* Where a game is installed, as both front ends see it. Every function blocks on the disk. */
#pragma once

#include "core/game.h"

/* The folder that the player chose, else the game file's InstallDir, else a folder named by the id
 * in the user's data folder. Absolute. */
char *slw_location_dup_dir (const SlwGame *game);

/* Remembers the player's choice of folder; NULL forgets it. */
gboolean slw_location_choose_dir (const SlwGame *game, const char *dir, GError **error);

/* Notes which drive an install is on. Transactions call it. */
void slw_location_note_drive (const SlwGame *game, const char *dir);

/* For a @dir that holds no install: fails as SLW_ERROR_UNAVAILABLE if that is because its drive is
 * not mounted. Transactions call it. */
gboolean slw_location_check_drive (const SlwGame *game, const char *dir, GError **error);
