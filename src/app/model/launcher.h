/* The window's state machine, for one game. It has no GTK in it and never blocks: use it on the
 * main thread.
 *
 * Its properties are read-only, and notify only on change:
 *
 *   title, detail, files, spinning, has-progress, wifi-advice, wifi-warning,
 *   primary-, secondary- and play-label and -action      the members of SlwView
 *   cards, notes    the arrays of cards.h and summary.h; the notes may be NULL
 *   choices         a pointer to the summary that lists channels, versions and components
 *   percent         of the download that runs, or -1
 *   working         files are being fetched, checked or written: the computer should stay awake
 *   minds-metering  what happens next depends on whether the connection is metered
 *   hidden          the game has the screen
 *   busy            a step runs, which the process should wait for before it ends
 *
 * The signal "announce" (const char *title, const char *body) tells that a download or a repair
 * has finished or failed. */
#pragma once

#include "app/model/cards.h"

#define SLW_TYPE_LAUNCHER (slw_launcher_get_type ())
G_DECLARE_FINAL_TYPE (SlwLauncher, slw_launcher, SLW, LAUNCHER, GObject)

/* @settings are the game's; see settings.h. */
SlwLauncher *slw_launcher_new (SlwGame *game, GSettings *settings);

/* Starts the first check. @dir is absolute, or NULL for the game's usual folder. */
void slw_launcher_start (SlwLauncher *self, const char *dir);

/* Stops for good, keeping what was fetched. A running game is left alone. */
void slw_launcher_close (SlwLauncher *self);

const SlwSituation *slw_launcher_get_situation (SlwLauncher *self);
GSettings *slw_launcher_get_settings (SlwLauncher *self);

/* An action a command, enabled while the situation allows it. Insert it as "launcher". */
GActionGroup *slw_launcher_get_actions (SlwLauncher *self);

/* Tells it what the network monitor says, whenever that changes. */
void slw_launcher_set_network (SlwLauncher *self, gboolean available, gboolean metered);

/* Changes the channel, version or components, and offers what follows from that. */
void slw_launcher_choose (SlwLauncher *self, SlwChoose which, const SlwChoice *choice);

/* Installs in @picked from now on; or in a folder of the game's own inside it, if it holds other
 * things. */
void slw_launcher_choose_dir (SlwLauncher *self, const char *picked);

/* The fraction to draw at @now, in monotonic microseconds. */
double slw_launcher_ease (SlwLauncher *self, gint64 now);

void slw_launcher_build_report (SlwLauncher *self, GAsyncReadyCallback callback, gpointer data);
char *slw_launcher_build_report_finish (SlwLauncher *self, GAsyncResult *result);
