/* The support report, with the lines that only the window can add. It is always in English. */
#include "app/model/launcher-private.h"
#include "install/report.h"

typedef struct
{
  char *dir;
  char *extra;
} Request;

static void
request_free (Request *request)
{
  g_free (request->dir);
  g_free (request->extra);
  g_free (request);
}

static void
build (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  SlwGame *game = SLW_LAUNCHER (source)->situation.game;

  g_task_return_pointer (task, slw_report_build (game, request->dir, request->extra), g_free);
}

void
slw_launcher_build_report (SlwLauncher *self, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, data);
  g_autofree char *options = g_settings_get_string (self->settings, "launch-options");
  guint limit = (guint) (g_settings_get_double (self->settings, "speed-limit") * 1000);
  Request *request = g_new0 (Request, 1);

  request->dir = g_strdup (self->situation.dir);
  request->extra = g_strdup_printf ("Speed limit: %u kB/s\nLaunch options: %s\n", limit, options);
  g_task_set_source_tag (task, slw_launcher_build_report);
  g_task_set_task_data (task, request, (GDestroyNotify) request_free);
  g_task_run_in_thread (task, build);
}

char *
slw_launcher_build_report_finish (SlwLauncher *self, GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
