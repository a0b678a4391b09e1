/* One launcher a game. Each owns a bus name made from the game's id, and keeps the application's
 * own id, by which the desktop finds its icon and accepts its notifications. */
#pragma once

#include <gio/gio.h>

/* @first is FALSE if another launcher has the game. That one has then been raised. */
typedef void (*SlwClaimFunc) (GApplication *application, gboolean first);

/* Holds @application until @done is called. With no session bus, every launcher is the first. */
void slw_instance_claim (GApplication *application, const char *game_id, SlwClaimFunc done);
