/* The preferences: the window's own in GSettings, and the choice that the ledger keeps. */
#pragma once

#include "app/model/launcher.h"

#include <adwaita.h>

#define SLW_TYPE_PREFERENCES (slw_preferences_get_type ())
G_DECLARE_FINAL_TYPE (SlwPreferences, slw_preferences, SLW, PREFERENCES, AdwPreferencesWindow)

GtkWindow *slw_preferences_new (GtkWindow *parent, SlwLauncher *launcher);
