/* Shared by the launcher's files. Their functions change the situation; whatever the main loop
 * called ends with slw_launcher_refresh(), which shows the change. */
#pragma once

#include "app/model/launcher.h"
#include "app/model/view.h"
#include "app/model/worker.h"

/* The values of the properties. */
typedef struct
{
  SlwView view;
  GArray *cards;
  GPtrArray *notes;
  const SlwSummary *choices;
  int percent;
  gboolean working;
  gboolean minds_metering;
  gboolean hidden;
  gboolean busy;
} SlwShown;

struct _SlwLauncher
{
  GObject parent_instance;

  SlwSituation situation;
  SlwShown shown;
  GSettings *settings;
  GSimpleActionGroup *actions;
  gboolean closed;

  /* launcher-flow.c */
  SlwWorker *worker;
  SlwThrottle *throttle;
  SlwChoose chosen; /* which members of the choice have yet to reach the ledger */
  SlwChoice choice;
  gboolean network_available;
  guint64 metered_allowance; /* the size of download that may use a metered connection, or 0 */
  guint timer;               /* until Play is overdue, or until the next try */
  guint retry_seconds;

  /* launcher-progress.c */
  SlwMeter *meter;
  guint sampler;

  /* launcher-play.c */
  gboolean play_when_ready;
  gboolean hides; /* while the game runs */
  gint64 started_at;
};

/* launcher.c */
void slw_launcher_refresh (SlwLauncher *self);
void slw_launcher_announce (SlwLauncher *self, const char *title, const char *body);

/* launcher-flow.c */
void slw_launcher_enter (SlwLauncher *self, SlwState state);
void slw_launcher_check (SlwLauncher *self);
void slw_launcher_begin (SlwLauncher *self, SlwIntent intent);
void slw_launcher_stage (SlwLauncher *self);
void slw_launcher_hold (SlwLauncher *self, SlwState state);
void slw_launcher_resume (SlwLauncher *self);
void slw_launcher_allow_metered (SlwLauncher *self);
gboolean slw_launcher_must_wait_for_unmetered (SlwLauncher *self);
void slw_launcher_take_result (gpointer data, SlwStepResult *result);

/* launcher-commands.c */
void slw_launcher_run (SlwLauncher *self, SlwCommand command);

/* launcher-progress.c */
void slw_launcher_reset_progress (SlwLauncher *self, SlwSample start);
void slw_launcher_watch_progress (SlwLauncher *self);
void slw_launcher_sample_progress (SlwLauncher *self);

/* launcher-play.c */
void slw_launcher_play (SlwLauncher *self);
