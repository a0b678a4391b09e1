/* Asks for a file or a folder, through the portal where there is one. */
#pragma once

#include <gtk/gtk.h>

/* Not called if the player cancels. */
typedef void (*SlwChosenFunc) (GtkWindow *parent, const char *path);

void slw_chooser_show (GtkWindow *parent, const char *title, GtkFileChooserAction action,
                       SlwChosenFunc chosen);
