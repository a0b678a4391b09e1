/* Starts the installed game. */
#pragma once

#include "core/game.h"

/* Starts the game in its folder, with no shell, and its output in slw_log_dup_path ("game.log").
 * @options are the player's launch options, where "%command%" stands for the game's command;
 * @arguments are appended as they are. Both may be NULL. Run a local transaction first.
 *
 * The process returned is the game's keeper: it holds the game lock, outlives the launcher, and
 * exits with the game's status, or 128 plus the signal that ended it. The call blocks on the disk,
 * and may be made on any thread. */
GSubprocess *slw_launch (SlwGame *game, const char *dir, const char *options,
                         const char *const *arguments, GError **error);

/* Why a game that ended with a non-zero @status failed, as SLW_ERROR_LAUNCH where its log names a
 * missing library, else SLW_ERROR_GAME_CRASHED. It is logged too. Reads the disk. */
GError *slw_launch_diagnose (SlwGame *game, int status);
