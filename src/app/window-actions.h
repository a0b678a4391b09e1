/* The "win" actions: what the menu and the cards do beyond the launcher's own commands. Each builds
 * its dialog only when it is used. */
#pragma once

#include "app/window.h"

void slw_window_add_actions (SlwWindow *window);
