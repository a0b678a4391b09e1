#include "install/launch.h"

#include <glib/gi18n-lib.h>
#include <signal.h>

#include "core/error.h"
#include "core/folder.h"
#include "core/log.h"
#include "install/installed.h"
#include "install/keeper.h"
#include "install/program.h"

#define PLACEHOLDER "%command%"
#define DIAGNOSED_LINES 50

/* What the desktop or a development run gave the launcher for itself. */
static const char *const private_variables[] = {
  "DESKTOP_AUTOSTART_ID",
  "DESKTOP_STARTUP_ID",
  "GIO_LAUNCHED_DESKTOP_FILE",
  "GIO_LAUNCHED_DESKTOP_FILE_PID",
  "GSETTINGS_SCHEMA_DIR",
  "XDG_ACTIVATION_TOKEN",
  NULL,
};

static GSubprocessLauncher *
new_launcher (const SlwGame *game, const char *dir, const char *version)
{
  GSubprocessLauncher *launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_auto (GStrv) names = g_listenv ();

  for (char **name = names; *name != NULL; name++)
    if (g_str_has_prefix (*name, "SLIPWAY_") || g_strv_contains (private_variables, *name))
      g_subprocess_launcher_unsetenv (launcher, *name);
  g_subprocess_launcher_setenv (launcher, "SLIPWAY_CONTENT_DIR", dir, TRUE);
  g_subprocess_launcher_setenv (launcher, "SLIPWAY_BUNDLED_DIR", game->bundled ?: "", TRUE);
  g_subprocess_launcher_setenv (launcher, "SLIPWAY_VERSION", version ?: "", TRUE);
  g_subprocess_launcher_setenv (launcher, "PWD", dir, TRUE);
  g_subprocess_launcher_set_cwd (launcher, dir);
  return launcher;
}

static GStrv
split_options (const char *options, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GStrv words = NULL;

  if (g_shell_parse_argv (options ?: "", NULL, &words, &cause))
    return words;
  if (g_error_matches (cause, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
    return g_new0 (char *, 1);
  slw_fail (error, SLW_ERROR_LAUNCH, _("The launch options cannot be read: %s"), cause->message);
  return NULL;
}

/* Sets the leading NAME=value words, and returns the rest. With no placeholder after it,
 * "level=3" is more likely an argument, so only upper-case names count there. */
static const char *const *
take_variables (GSubprocessLauncher *launcher, const char *const *words)
{
  GRegexCompileFlags flags = g_strv_contains (words, PLACEHOLDER) ? G_REGEX_CASELESS : 0;

  for (; *words != NULL && g_regex_match_simple ("^[A-Z_][A-Z0-9_]*=", *words, flags, 0); words++)
    {
      g_auto (GStrv) sides = g_strsplit (*words, "=", 2);

      g_subprocess_launcher_setenv (launcher, sides[0], sides[1], TRUE);
    }
  return words;
}

static gboolean
check_wrapper (const char *name, GError **error)
{
  g_autofree char *path = g_find_program_in_path (name);

  return path != NULL
         || slw_fail (error, SLW_ERROR_LAUNCH,
                      _("The launch options name the program %s, which is not installed."), name);
}

static GStrv
build_command (const char *dir, char **exec, const char *const *words, const char *const *arguments,
               GError **error)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_autofree char *program = g_canonicalize_filename (exec[0], dir);
  gboolean has_placeholder = g_strv_contains (words, PLACEHOLDER);
  gboolean wrapped = has_placeholder && !g_str_equal (words[0], PLACEHOLDER);

  if (!slw_program_check (program, wrapped, error) || (wrapped && !check_wrapper (words[0], error)))
    return NULL;

  if (has_placeholder)
    {
      for (; !g_str_equal (*words, PLACEHOLDER); words++)
        g_strv_builder_add (command, *words);
      words++;
    }
  g_strv_builder_add (command, program);
  g_strv_builder_addv (command, (const char **) exec + 1);
  g_strv_builder_addv (command, (const char **) words);
  if (arguments != NULL)
    g_strv_builder_addv (command, (const char **) arguments);
  return g_strv_builder_end (command);
}

static gboolean
check_playable (const SlwInstalled *installed, GError **error)
{
  if (installed->below_minimum)
    return slw_fail (error, SLW_ERROR_UPDATE_REQUIRED,
                     _("This version can no longer be played. Update the game first."));
  if (installed->rules->exec == NULL)
    return slw_fail (error, SLW_ERROR_LAUNCH,
                     _("The game file has no Exec key, so there is no program to start."));
  return TRUE;
}

static GSubprocess *
spawn (SlwGame *game, GSubprocessLauncher *launcher, char **command, int lock, GError **error)
{
  g_autofree char *log_path = slw_log_dup_path (game, SLW_LOG_GAME);
  g_auto (SlwFd) log = slw_log_open (log_path, 1);
  g_autoptr (GError) cause = NULL;
  GSubprocess *keeper;

  g_info ("Starting %s", command[0]);
  keeper = slw_keeper_spawn (launcher, (const char *const *) command, lock, log, &cause);
  if (keeper == NULL)
    slw_fail (error, SLW_ERROR_LAUNCH, "%s", cause->message);
  return keeper;
}

static GSubprocess *
start (SlwGame *game, const char *dir, const char *options, const char *const *arguments,
       GError **error)
{
  g_autoptr (SlwInstalled) installed = slw_installed_open (game, dir, TRUE, error);
  g_autoptr (GSubprocessLauncher) launcher = NULL;
  g_auto (GStrv) words = NULL;
  g_auto (GStrv) command = NULL;

  if (installed == NULL || !check_playable (installed, error))
    return NULL;
  words = split_options (options, error);
  if (words == NULL)
    return NULL;
  launcher = new_launcher (game, dir, installed->release->version);
  command =
      build_command (dir, installed->rules->exec,
                     take_variables (launcher, (const char *const *) words), arguments, error);
  return command != NULL ? spawn (game, launcher, command, installed->game_lock, error) : NULL;
}

GSubprocess *
slw_launch (SlwGame *game, const char *dir, const char *options, const char *const *arguments,
            GError **error)
{
  GError *cause = NULL;
  GSubprocess *keeper = start (game, dir, options, arguments, &cause);

  if (keeper == NULL)
    {
      slw_log_error (game, cause);
      g_propagate_error (error, cause);
    }
  return keeper;
}

static char *
find_in_log (const char *log, const char *pattern)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, log ?: "", 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

GError *
slw_launch_diagnose (SlwGame *game, int status)
{
  g_autofree char *path = slw_log_dup_path (game, SLW_LOG_GAME);
  g_autofree char *log = slw_log_dup_tail (path, DIAGNOSED_LINES);
  /* The dynamic loader's messages are never translated. */
  g_autofree char *library = find_in_log (log, "error while loading shared libraries: ([^:\n]+):");
  g_autofree char *version = find_in_log (log, "version `([^'\n]+)' not found \\(required by");
  GError *error = NULL;

  if (library != NULL)
    slw_fail (&error, SLW_ERROR_LAUNCH, _("The game needs the library %s, which is missing."),
              library);
  else if (version != NULL)
    slw_fail (&error, SLW_ERROR_LAUNCH,
              _("The game needs a newer system library than this one has (%s)."), version);
  else if (status > 128 && status < 128 + NSIG)
    slw_fail (&error, SLW_ERROR_GAME_CRASHED, _("The game was ended by signal %d (%s)."),
              status - 128, g_strsignal (status - 128));
  else
    slw_fail (&error, SLW_ERROR_GAME_CRASHED, _("The game ended with error status %d."), status);
  slw_log_error (game, error);
  return error;
}
