/* Tells a game which files to load for an asset. */
#pragma once

#include "core/game.h"

/* The absolute paths to load for @name, in order: its dependencies' files, each once, then its own.
 * Each is in @dir if the installed release lists it, else in the bundled copy. Blocks. */
GStrv slw_resolve (SlwGame *game, const char *dir, const char *name, GCancellable *cancellable,
                   GError **error);
