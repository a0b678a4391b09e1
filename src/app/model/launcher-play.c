/* Starts the game and waits for its end. */
#include "app/model/launcher-private.h"
#include "core/error.h"
#include "core/log.h"
#include "install/launch.h"

/* A game that fails within this time did not start properly. Many end with an error status after
 * hours of good play, which is no reason to offer a repair. */
#define START_UP_TIME (30 * G_TIME_SPAN_SECOND)
#define LOG_LINES 12

typedef struct
{
  SlwGame *game;
  char *dir;
  char *options;
  int status;
  char *log;
} Run;

static void
run_free (Run *run)
{
  slw_game_unref (run->game);
  g_free (run->dir);
  g_free (run->options);
  g_free (run->log);
  g_free (run);
}

static void
run_in_thread (SlwLauncher *self, int status, GTaskThreadFunc work, GAsyncReadyCallback done)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, done, NULL);
  Run *run = g_new0 (Run, 1);

  run->game = slw_game_ref (self->situation.game);
  run->dir = g_strdup (self->situation.dir);
  run->options = g_settings_get_string (self->settings, "launch-options");
  run->status = status;
  g_task_set_source_tag (task, run_in_thread);
  g_task_set_task_data (task, run, (GDestroyNotify) run_free);
  g_task_run_in_thread (task, work);
}

/* Takes @crash, which is NULL if the game ended well. */
static void
end_play (SlwLauncher *self, GError *crash, const char *log)
{
  SlwSituation *situation = &self->situation;
  gboolean resting = situation->state == SLW_STATE_READY || situation->state == SLW_STATE_OFFLINE
                     || situation->state == SLW_STATE_REPAIRED;

  situation->playing = FALSE;
  if (crash != NULL)
    {
      slw_situation_forget_results (situation);
      situation->crash = crash;
      situation->crash_log = g_strdup (log);
    }

  if (crash != NULL && (resting || situation->state == SLW_STATE_CHECKING))
    slw_launcher_enter (self, SLW_STATE_CRASHED);
  else if (resting && !self->closed)
    slw_launcher_check (self);
  slw_launcher_refresh (self);
}

static void
diagnose (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;
  g_autofree char *path = slw_log_dup_path (run->game, SLW_LOG_GAME);

  run->log = slw_log_dup_tail (path, LOG_LINES);
  if (run->log == NULL && run->game->game_log != NULL)
    {
      g_autofree char *own = g_canonicalize_filename (run->game->game_log, run->dir);

      run->log = slw_log_dup_tail (own, LOG_LINES);
    }
  g_task_return_error (task, slw_launch_diagnose (run->game, run->status));
}

static void
on_diagnosed (GObject *source, GAsyncResult *result, gpointer data)
{
  SlwLauncher *self = SLW_LAUNCHER (source);
  Run *run = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  if (g_get_monotonic_time () - self->started_at < START_UP_TIME)
    end_play (self, g_steal_pointer (&error), run->log);
  else
    end_play (self, NULL, NULL);
}

static void
on_ended (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (SlwLauncher) self = data;
  GSubprocess *keeper = G_SUBPROCESS (source);
  int status;

  g_subprocess_wait_finish (keeper, result, NULL);
  status = g_subprocess_get_if_exited (keeper) ? g_subprocess_get_exit_status (keeper)
                                               : 128 + g_subprocess_get_term_sig (keeper);
  if (status != 0)
    run_in_thread (self, status, diagnose, on_diagnosed);
  else
    end_play (self, NULL, NULL);
}

static void
launch (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;
  GError *error = NULL;
  GSubprocess *keeper = slw_launch (run->game, run->dir, run->options, NULL, &error);

  if (keeper != NULL)
    g_task_return_pointer (task, keeper, g_object_unref);
  else
    g_task_return_error (task, error);
}

static void
on_launched (GObject *source, GAsyncResult *result, gpointer data)
{
  SlwLauncher *self = SLW_LAUNCHER (source);
  g_autoptr (GError) error = NULL;
  g_autoptr (GSubprocess) keeper = g_task_propagate_pointer (G_TASK (result), &error);

  if (keeper != NULL)
    {
      self->hides = !slw_situation_is_under_way (&self->situation)
                    || self->situation.state == SLW_STATE_PAUSED;
      g_subprocess_wait_async (keeper, NULL, on_ended, g_object_ref (self));
      slw_launcher_refresh (self);
    }
  else if (g_error_matches (error, SLW_ERROR, SLW_ERROR_BUSY)
           && self->situation.state == SLW_STATE_COMMITTING)
    {
      /* Our own commit got to the lock first. */
      self->play_when_ready = TRUE;
      end_play (self, NULL, NULL);
    }
  /* The folder has gone since the last check. The next one says what to do about it. */
  else if (g_error_matches (error, SLW_ERROR, SLW_ERROR_NOT_INSTALLED)
           && self->situation.state == SLW_STATE_READY)
    end_play (self, NULL, NULL);
  else
    end_play (self, g_steal_pointer (&error), NULL);
}

void
slw_launcher_play (SlwLauncher *self)
{
  SlwSituation *situation = &self->situation;
  g_autofree char *options = g_settings_get_string (self->settings, "launch-options");

  g_clear_error (&situation->crash);
  g_clear_pointer (&situation->crash_log, g_free);
  if (situation->state == SLW_STATE_CRASHED || situation->state == SLW_STATE_REPAIRED)
    {
      slw_situation_forget_results (situation);
      slw_launcher_enter (self, SLW_STATE_READY);
    }

  situation->playing = TRUE;
  situation->used_options = g_strstrip (options)[0] != '\0';
  self->play_when_ready = FALSE;
  self->hides = FALSE;
  self->started_at = g_get_monotonic_time ();
  run_in_thread (self, 0, launch, on_launched);
}
