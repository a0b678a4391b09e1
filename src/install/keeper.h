/* The process that stands between the launcher and the game. It holds the game lock, which the
 * game and its children must not inherit, and keeps the game's log from filling the disk. */
#pragma once

#include <gio/gio.h>

/* Starts @argv under a keeper in a session of its own, and returns the keeper. The keeper passes
 * SIGINT and SIGTERM on to the game, and exits with its status, or 128 plus the signal that ended
 * it. @lock may be -1. So may @log, else the game's output goes to it. Both are borrowed. */
GSubprocess *slw_keeper_spawn (GSubprocessLauncher *launcher, const char *const *argv, int lock,
                               int log, GError **error);
