/* The game's window. It only shows its launcher, and passes on what the player does. */
#pragma once

#include "app/model/launcher.h"

#include <adwaita.h>

#define SLW_TYPE_WINDOW (slw_window_get_type ())
G_DECLARE_FINAL_TYPE (SlwWindow, slw_window, SLW, WINDOW, AdwApplicationWindow)

GtkWindow *slw_window_new (GtkApplication *application, SlwLauncher *launcher);

SlwLauncher *slw_window_get_launcher (SlwWindow *self);
void slw_window_toast (SlwWindow *self, const char *text);

/* Until this is called, the place of a banner picture stays dark. */
void slw_window_load_banner (SlwWindow *self);
