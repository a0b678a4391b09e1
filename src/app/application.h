/* The process: its command line, and the one game whose window it shows. */
#pragma once

#include "core/game.h"

#include <adwaita.h>

#define SLW_RESOURCE_PATH "/io/github/slipway/Launcher"

#define SLW_TYPE_APPLICATION (slw_application_get_type ())
G_DECLARE_FINAL_TYPE (SlwApplication, slw_application, SLW, APPLICATION, AdwApplication)

GApplication *slw_application_new (void);

/* Shows @game in place of the welcome page, or raises the launcher that already shows it. */
void slw_application_open_game (SlwApplication *self, SlwGame *game);
