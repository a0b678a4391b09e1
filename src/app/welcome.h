/* The window of a launcher that has no game: it opens a game file, or the demo's. */
#pragma once

#include "app/application.h"

#define SLW_TYPE_WELCOME (slw_welcome_get_type ())
G_DECLARE_FINAL_TYPE (SlwWelcome, slw_welcome, SLW, WELCOME, AdwApplicationWindow)

/* @error is why the game file that was given could not be used, or NULL. */
GtkWindow *slw_welcome_new (SlwApplication *application, const GError *error);
