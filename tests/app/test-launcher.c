/* The state machine with no display, on the real engine and a plain feed in a folder. */
#include "app/model/launcher.h"
#include "app/model/settings.h"

#include <glib/gstdio.h>

#define GOOD_GAME "#!/bin/sh\necho \"$@\" >> starts\n"
#define BAD_GAME "#!/bin/sh\necho 'out of fuel'; exit 1\n"

typedef struct
{
  GSettings *settings;
  SlwLauncher *launcher;
  const SlwSituation *situation;
  guint announcements;
} Fixture;

/* Paths are below the test's own home folder. */
static char *
path_of (const char *name)
{
  return g_build_filename (g_get_home_dir (), name, NULL);
}

static void
put (const char *name, const char *content)
{
  g_autofree char *path = path_of (name);
  g_autofree char *parent = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (parent, 0700));
  g_assert_true (g_file_set_contents (path, content, -1, NULL));
}

static void
erase (const char *name)
{
  g_autofree char *path = path_of (name);

  g_assert_no_errno (g_remove (path));
}

/* NULL stands for no file. */
static void
assert_file (const char *name, const char *expected)
{
  g_autofree char *path = path_of (name);
  g_autofree char *content = NULL;

  g_file_get_contents (path, &content, NULL, NULL);
  g_assert_cmpstr (content, ==, expected);
}

static void
publish (const char *program, const char *data)
{
  g_autofree char *program_md5 = g_compute_checksum_for_string (G_CHECKSUM_MD5, program, -1);
  g_autofree char *data_md5 = g_compute_checksum_for_string (G_CHECKSUM_MD5, data, -1);
  g_autofree char *manifest = g_strdup_printf ("game,%s\ndata,%s\n", program_md5, data_md5);

  put ("site/game", program);
  put ("site/data", data);
  put ("site/version.txt", manifest);
}

/* Runs until the launcher has nothing more to do by itself. */
static void
settle (Fixture *fixture, SlwState expected)
{
  for (;;)
    {
      gboolean busy;

      g_object_get (fixture->launcher, "busy", &busy, NULL);
      if (!busy && !fixture->situation->playing && fixture->situation->state != SLW_STATE_CHECKING)
        break;
      g_main_context_iteration (NULL, TRUE);
    }
  g_assert_cmpint (fixture->situation->state, ==, expected);
}

static void
press (Fixture *fixture, const char *action)
{
  GActionGroup *actions = slw_launcher_get_actions (fixture->launcher);

  g_assert_true (g_action_group_get_action_enabled (actions, action));
  g_action_group_activate_action (actions, action, NULL);
}

static void
stop (Fixture *fixture)
{
  SlwLauncher *launcher = g_steal_pointer (&fixture->launcher);

  if (launcher == NULL)
    return;
  g_object_add_weak_pointer (G_OBJECT (launcher), (gpointer *) &launcher);
  slw_launcher_close (launcher);
  g_object_unref (launcher);
  while (g_atomic_pointer_get (&launcher) != NULL)
    g_main_context_iteration (NULL, FALSE);
}

static void
on_announce (Fixture *fixture)
{
  fixture->announcements++;
}

static void
start (Fixture *fixture, SlwState expected)
{
  g_autofree char *file = path_of ("game.ini");
  g_autofree char *dir = path_of ("install");
  g_autoptr (SlwGame) game = slw_game_load (file, NULL);
  g_autoptr (GSettingsSchema) schema = slw_settings_find_schema (NULL);

  stop (fixture);
  if (fixture->settings == NULL)
    fixture->settings = slw_settings_new (schema, game);
  fixture->launcher = slw_launcher_new (game, fixture->settings);
  fixture->situation = slw_launcher_get_situation (fixture->launcher);
  g_signal_connect_swapped (fixture->launcher, "announce", G_CALLBACK (on_announce), fixture);
  slw_launcher_start (fixture->launcher, dir);
  settle (fixture, expected);
}

/* Leaves the game installed, and never started. */
static void
install (Fixture *fixture)
{
  start (fixture, SLW_STATE_OFFERED);
  press (fixture, "defer");
  settle (fixture, SLW_STATE_READY);
}

#define GAME_FILE "[Game]\nId=starfall\nName=Starfall\nFeed=site/version.txt\nExec=game\n"

static void
set_up (Fixture *fixture, gconstpointer data)
{
  put ("game.ini", GAME_FILE);
  publish (GOOD_GAME, "one");
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  stop (fixture);
  g_settings_reset (fixture->settings, "launch-options");
  g_settings_reset (fixture->settings, "start-when-ready");
  g_object_unref (fixture->settings);
}

static void
test_install (Fixture *fixture, gconstpointer data)
{
  start (fixture, SLW_STATE_OFFERED);
  assert_file ("install/data", NULL);

  g_settings_set_string (fixture->settings, "launch-options", "%command% --fast");
  press (fixture, "accept");
  settle (fixture, SLW_STATE_READY);
  assert_file ("install/data", "one");
  assert_file ("install/starts", "--fast\n");
  g_assert_cmpuint (fixture->announcements, ==, 1);
}

static void
test_start_when_ready (Fixture *fixture, gconstpointer data)
{
  install (fixture);
  g_settings_set_boolean (fixture->settings, "start-when-ready", TRUE);
  start (fixture, SLW_STATE_READY);
  assert_file ("install/starts", "\n");

  publish (GOOD_GAME, "two");
  start (fixture, SLW_STATE_OFFERED);
  assert_file ("install/starts", "\n");
}

static void
test_pause (Fixture *fixture, gconstpointer data)
{
  start (fixture, SLW_STATE_OFFERED);
  press (fixture, "accept");
  for (int i = 0; i < 20; i++)
    {
      press (fixture, "pause");
      press (fixture, "resume");
    }
  press (fixture, "pause");
  settle (fixture, SLW_STATE_PAUSED);
  assert_file ("install/data", NULL);

  press (fixture, "resume");
  settle (fixture, SLW_STATE_READY);
  assert_file ("install/starts", "\n");
}

static void
test_cancel_withdraws_the_yes (Fixture *fixture, gconstpointer data)
{
  install (fixture);
  publish (GOOD_GAME, "two");
  start (fixture, SLW_STATE_OFFERED);
  press (fixture, "accept");
  press (fixture, "cancel");
  settle (fixture, SLW_STATE_OFFERED);
  assert_file ("install/data", "one");
}

static void
test_closing_lets_go_of_the_desktop (Fixture *fixture, gconstpointer data)
{
  gboolean working;
  int percent;

  start (fixture, SLW_STATE_OFFERED);
  press (fixture, "accept");
  slw_launcher_close (fixture->launcher);
  g_object_get (fixture->launcher, "working", &working, "percent", &percent, NULL);
  g_assert_false (working);
  g_assert_cmpint (percent, ==, -1);
}

static void
test_waiting_for_the_game_allows_suspend (Fixture *fixture, gconstpointer data)
{
  gboolean working;

  publish ("#!/bin/sh\nwhile [ -e stay ]; do sleep 0.1; done\n", "one");
  install (fixture);
  put ("install/stay", "");
  publish (GOOD_GAME, "two");
  start (fixture, SLW_STATE_OFFERED);
  press (fixture, "play");
  for (gboolean hidden = FALSE; !hidden; g_object_get (fixture->launcher, "hidden", &hidden, NULL))
    g_main_context_iteration (NULL, TRUE);

  press (fixture, "accept");
  while (fixture->situation->reading.sample.phase != SLW_PHASE_WAITING_FOR_GAME)
    g_main_context_iteration (NULL, TRUE);
  g_object_get (fixture->launcher, "working", &working, NULL);
  erase ("install/stay");
  g_assert_false (working);
  settle (fixture, SLW_STATE_READY);
}

static void
test_metered (Fixture *fixture, gconstpointer data)
{
  start (fixture, SLW_STATE_OFFERED);
  press (fixture, "accept");
  slw_launcher_set_network (fixture->launcher, TRUE, TRUE);
  settle (fixture, SLW_STATE_WAITING_FOR_UNMETERED);

  slw_launcher_set_network (fixture->launcher, FALSE, FALSE);
  settle (fixture, SLW_STATE_WAITING_FOR_UNMETERED);

  slw_launcher_set_network (fixture->launcher, TRUE, FALSE);
  settle (fixture, SLW_STATE_READY);
  assert_file ("install/starts", NULL);
}

static void
test_metered_is_agreed_once_a_download (Fixture *fixture, gconstpointer data)
{
  start (fixture, SLW_STATE_OFFERED);
  slw_launcher_set_network (fixture->launcher, TRUE, TRUE);
  press (fixture, "accept-metered");
  press (fixture, "pause");
  press (fixture, "resume");
  slw_launcher_set_network (fixture->launcher, TRUE, TRUE);
  settle (fixture, SLW_STATE_READY);

  erase ("install/data");
  press (fixture, "repair");
  settle (fixture, SLW_STATE_DAMAGED);
  press (fixture, "accept");
  settle (fixture, SLW_STATE_WAITING_FOR_UNMETERED);
}

static void
test_offline (Fixture *fixture, gconstpointer data)
{
  install (fixture);
  erase ("site/version.txt");
  start (fixture, SLW_STATE_OFFLINE);
  g_assert_true (slw_situation_allows (fixture->situation, SLW_COMMAND_PLAY));

  press (fixture, "repair");
  settle (fixture, SLW_STATE_REPAIRED);

  publish (GOOD_GAME, "two");
  press (fixture, "repair");
  settle (fixture, SLW_STATE_OFFERED);
  g_assert_nonnull (fixture->situation->repair_result);
}

static void
test_failure (Fixture *fixture, gconstpointer data)
{
  start (fixture, SLW_STATE_OFFERED);
  erase ("site/data");
  press (fixture, "accept");
  settle (fixture, SLW_STATE_FAILED);
  g_assert_cmpstrv (fixture->situation->failed_files, ((const char *[]){ "data", NULL }));
  g_assert_cmpuint (fixture->announcements, ==, 1);

  put ("site/data", "one");
  press (fixture, "retry");
  settle (fixture, SLW_STATE_READY);
  assert_file ("install/starts", "\n");
}

static void
test_crash (Fixture *fixture, gconstpointer data)
{
  publish (BAD_GAME, "one");
  install (fixture);
  press (fixture, "play");
  settle (fixture, SLW_STATE_CRASHED);
  g_assert_true (g_str_has_suffix (fixture->situation->crash_log, "out of fuel"));

  /* The fix is on offer, so the crash must not hide it. */
  publish (GOOD_GAME, "one");
  start (fixture, SLW_STATE_OFFERED);
  press (fixture, "play");
  settle (fixture, SLW_STATE_OFFERED);
  g_assert_nonnull (fixture->situation->crash);
}

static void
test_a_crash_points_at_launch_options (Fixture *fixture, gconstpointer data)
{
  GArray *cards;

  install (fixture);
  g_settings_set_string (fixture->settings, "launch-options", "no-such-wrapper %command%");
  press (fixture, "play");
  settle (fixture, SLW_STATE_CRASHED);
  g_object_get (fixture->launcher, "cards", &cards, NULL);
  g_assert_cmpuint (cards->len, ==, 2);
  g_assert_cmpstr (g_array_index (cards, SlwCard, 0).action, ==, "win.preferences");
}

static void
test_play_after_the_folder_has_gone (Fixture *fixture, gconstpointer data)
{
  g_autofree char *from = path_of ("install");
  g_autofree char *to = path_of ("trash");

  install (fixture);
  g_assert_no_errno (g_rename (from, to));
  press (fixture, "play");
  settle (fixture, SLW_STATE_OFFERED);
  g_assert_null (fixture->situation->crash);
}

static void
test_bundled_copy_and_uninstall (Fixture *fixture, gconstpointer data)
{
  put ("game.ini", GAME_FILE "Bundled=site\n");
  start (fixture, SLW_STATE_READY);
  assert_file ("install/data", "one");

  put ("install/save", "mine");
  press (fixture, "uninstall");
  settle (fixture, SLW_STATE_UNINSTALLED);
  assert_file ("install/data", NULL);
  assert_file ("install/save", "mine");

  press (fixture, "retry");
  settle (fixture, SLW_STATE_READY);
}

static void
test_nothing_to_uninstall (Fixture *fixture, gconstpointer data)
{
  start (fixture, SLW_STATE_OFFERED);
  g_assert_false (slw_situation_allows (fixture->situation, SLW_COMMAND_UNINSTALL));
  slw_launcher_set_network (fixture->launcher, TRUE, TRUE);
  press (fixture, "defer");
  settle (fixture, SLW_STATE_WAITING_FOR_UNMETERED);
  g_assert_false (slw_situation_allows (fixture->situation, SLW_COMMAND_UNINSTALL));
}

static void
assert_pick (Fixture *fixture, const char *picked, const char *expected)
{
  g_autofree char *picked_path = path_of (picked);
  g_autofree char *expected_path = path_of (expected);

  slw_launcher_choose_dir (fixture->launcher, picked_path);
  settle (fixture, SLW_STATE_OFFERED);
  g_assert_cmpstr (fixture->situation->dir, ==, expected_path);
}

static void
test_pick_a_folder (Fixture *fixture, gconstpointer data)
{
  start (fixture, SLW_STATE_OFFERED);
  put ("card/photo", "");
  assert_pick (fixture, "card", "card/starfall");
  erase ("card/photo");
  assert_pick (fixture, "card", "card");
  put ("copy/game", GOOD_GAME);
  assert_pick (fixture, "copy", "copy");
}

#define ADD(name, function) \
  g_test_add ("/launcher/" name, Fixture, NULL, set_up, function, tear_down)

int
main (int argc, char **argv)
{
  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  ADD ("install", test_install);
  ADD ("start-when-ready", test_start_when_ready);
  ADD ("pause", test_pause);
  ADD ("cancel", test_cancel_withdraws_the_yes);
  ADD ("close", test_closing_lets_go_of_the_desktop);
  ADD ("waiting-for-the-game", test_waiting_for_the_game_allows_suspend);
  ADD ("metered", test_metered);
  ADD ("metered-agreed", test_metered_is_agreed_once_a_download);
  ADD ("offline", test_offline);
  ADD ("failure", test_failure);
  ADD ("crash", test_crash);
  ADD ("crash-with-options", test_a_crash_points_at_launch_options);
  ADD ("folder-gone", test_play_after_the_folder_has_gone);
  ADD ("bundled", test_bundled_copy_and_uninstall);
  ADD ("nothing-to-uninstall", test_nothing_to_uninstall);
  ADD ("pick-a-folder", test_pick_a_folder);
  return g_test_run ();
}
