/* Finds the install folder, at the start and when the player picks another. */
#include "app/model/launcher-private.h"
#include "core/log.h"
#include "core/path.h"
#include "install/location.h"

static gboolean
holds (const char *dir, const char *name)
{
  g_autofree char *path = g_build_filename (dir, name, NULL);

  return name != NULL && g_file_test (path, G_FILE_TEST_EXISTS);
}

/* A player who picks "Games" or an SD card does not want the game's files spread over it. One who
 * picks an empty folder, or a copy of the game, means that very folder. */
static char *
dup_dir_for_pick (const SlwGame *game, const char *picked)
{
  g_autoptr (GDir) dir = g_dir_open (picked, 0, NULL);
  g_autoptr (GFile) feed = g_file_new_for_uri (game->feed);
  g_autofree char *manifest = g_file_get_basename (feed);
  g_autofree char *program = slw_rules_dup_program (game->rules);

  if (dir == NULL || g_dir_read_name (dir) == NULL || holds (picked, SLW_STATE_FOLDER)
      || holds (picked, program) || holds (picked, manifest))
    return g_strdup (picked);
  return g_build_filename (picked, game->id, NULL);
}

static void
find_picked (GTask *task, gpointer source, gpointer picked, GCancellable *cancellable)
{
  const SlwGame *game = SLW_LAUNCHER (source)->situation.game;
  char *dir = dup_dir_for_pick (game, picked);
  g_autoptr (GError) error = NULL;

  if (!slw_location_choose_dir (game, dir, &error))
    g_warning ("%s", error->message);
  g_task_return_pointer (task, dir, g_free);
}

static void
find_at_start (GTask *task, gpointer source, gpointer given, GCancellable *cancellable)
{
  const SlwGame *game = SLW_LAUNCHER (source)->situation.game;

  slw_log_start (game);
  for (gsize i = 0; game->warnings[i] != NULL; i++)
    g_warning ("%s", game->warnings[i]);
  g_task_return_pointer (task, given != NULL ? g_strdup (given) : slw_location_dup_dir (game),
                         g_free);
}

static void
on_found (GObject *source, GAsyncResult *result, gpointer data)
{
  SlwLauncher *self = SLW_LAUNCHER (source);

  g_free (self->situation.dir);
  self->situation.dir = g_task_propagate_pointer (G_TASK (result), NULL);
  if (self->closed)
    return;
  slw_launcher_check (self);
  slw_launcher_refresh (self);
}

static void
find (SlwLauncher *self, const char *path, GTaskThreadFunc work)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, on_found, NULL);

  g_task_set_source_tag (task, find);
  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, work);
}

void
slw_launcher_start (SlwLauncher *self, const char *dir)
{
  self->play_when_ready = g_settings_get_boolean (self->settings, "start-when-ready");
  find (self, dir, find_at_start);
}

void
slw_launcher_choose_dir (SlwLauncher *self, const char *picked)
{
  self->play_when_ready = FALSE;
  /* The offer for the last folder must not be accepted meanwhile. */
  self->situation.agreed = FALSE;
  slw_launcher_hold (self, SLW_STATE_CHECKING);
  find (self, picked, find_picked);
  slw_launcher_refresh (self);
}
