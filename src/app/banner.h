/* The game's picture across the top, cropped to fill. A game without one gets a landscape in a
 * colour of its own. */
#pragma once

#include "core/game.h"

#include <gtk/gtk.h>

#define SLW_TYPE_BANNER (slw_banner_get_type ())
G_DECLARE_FINAL_TYPE (SlwBanner, slw_banner, SLW, BANNER, GtkWidget)

/* Draws the landscape, or stays dark until the picture is loaded. */
void slw_banner_set_game (SlwBanner *self, const SlwGame *game);

/* Decodes the picture of that game, if it has one, in a worker. */
void slw_banner_load (SlwBanner *self, const SlwGame *game);
