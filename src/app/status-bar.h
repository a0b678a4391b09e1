/* The bar at the bottom of the window: the Wi-Fi line, the status, the progress and the buttons.
 * Its "launcher" property is what it shows. */
#pragma once

#include <adwaita.h>

#define SLW_TYPE_STATUS_BAR (slw_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (SlwStatusBar, slw_status_bar, SLW, STATUS_BAR, AdwBin)
