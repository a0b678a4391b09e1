/* The launcher's log and the notes that a support report draws on. They live in a folder of the
 * game's in the user's state folder. Failing to write them never fails anything else. */
#pragma once

#include "core/game.h"

/* Names for slw_log_dup_path(). */
#define SLW_LOG_LAUNCHER "launcher.log"
#define SLW_LOG_GAME "game.log"
#define SLW_LOG_LAST_ERROR "last-error.txt"
#define SLW_LOG_LAST_REPAIR "last-repair.txt"

/* What rotation adds to a log's name. */
#define SLW_LOG_PREVIOUS ".1"

/* From now on, g_info() and anything graver go to the game's launcher log, which rotates. Only
 * warnings and worse reach stderr. It may be called again for another game. */
void slw_log_start (const SlwGame *game);

/* The path of a file in the game's state folder, such as "game.log". */
char *slw_log_dup_path (const SlwGame *game, const char *name);

/* Opens a log to read and append, first rotating it if it holds @rotate_at bytes; or returns -1. */
int slw_log_open (const char *path, guint64 rotate_at);

/* The last lines of a text file, made printable; NULL if there is none. */
char *slw_log_dup_tail (const char *path, guint n_lines);

/* Log these, and keep them as the last of their kind for the support report. Transactions and
 * launches call them, so front ends need not. A cancellation is not an error. */
void slw_log_error (const SlwGame *game, const GError *error);
void slw_log_repair (const SlwGame *game, const char *result);
