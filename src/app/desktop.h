/* The launcher's dealings with the desktop: it keeps the computer awake while it works, shows
 * progress on the dock, and notifies a player who is looking elsewhere. */
#pragma once

#include "app/model/launcher.h"

#include <gtk/gtk.h>

/* Lasts as long as @window, which has an application. */
void slw_desktop_attach (GtkWindow *window, SlwLauncher *launcher);
