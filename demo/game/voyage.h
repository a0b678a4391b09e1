/* The game itself: a widget in which the player steers a boat through a level's flotsam, with the
 * arrow keys, the pointer or a finger. */
#pragma once

#include "level.h"

/* The scene's size in its own units. It is scaled to fit the widget. */
#define SCENE_WIDTH 800
#define SCENE_HEIGHT 500

G_DECLARE_FINAL_TYPE (DemoVoyage, demo_voyage, DEMO, VOYAGE, GtkWidget)

/* @level must outlive it. */
GtkWidget *demo_voyage_new (const Level *level);
