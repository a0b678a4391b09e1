#include "config.h"

#include "cli/options.h"

#include <glib/gi18n-lib.h>

#include "cli/rate.h"
#include "core/error.h"
#include "core/log.h"
#include "core/path.h"
#include "install/ledger.h"
#include "install/location.h"

#define USUAL_GAME_FILE "game.ini"

static char *game_file;
static char *feed;
static char *dir;
static char *rate;
static gboolean allow_insecure;

static const GOptionEntry game_file_options[] = {
  { "game", 0, 0, G_OPTION_ARG_FILENAME, &game_file, N_("The game file"), N_("GAME.ini") },
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry feed_options[] = {
  { "feed", 0, 0, G_OPTION_ARG_FILENAME, &feed,
    N_("The feed's URL or local path, in place of the game file's"), N_("URL") },
  { "allow-insecure", 0, 0, G_OPTION_ARG_NONE, &allow_insecure,
    N_("Accept an unsigned feed over plain HTTP"), NULL },
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry install_options[] = {
  { "dir", 0, 0, G_OPTION_ARG_FILENAME, &dir, N_("The folder that the game is installed in"),
    N_("DIR") },
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry transfer_options[] = {
  { "limit-rate", 0, 0, G_OPTION_ARG_STRING, &rate,
    N_("Transfer at most this many bytes a second, such as 500k or 2M"), N_("RATE") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
parse (SlwCli *cli, const SlwVerb *verb, char **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (verb->synopsis);
  g_autoptr (GError) cause = NULL;
  g_auto (GStrv) words = g_strdupv (argv);
  gboolean json = FALSE; /* a failed parse would reset the caller's guess */
  const GOptionEntry common_options[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &json, N_("Print the result as one JSON object"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cli->arguments, NULL, NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_set_summary (context, _(verb->summary));
  if (verb->options != NULL)
    g_option_context_add_main_entries (context, verb->options, GETTEXT_PACKAGE);
  if (verb->needs >= SLW_NEEDS_GAME_FILE)
    g_option_context_add_main_entries (context, game_file_options, GETTEXT_PACKAGE);
  if (verb->needs >= SLW_NEEDS_FEED)
    g_option_context_add_main_entries (context, feed_options, GETTEXT_PACKAGE);
  if (verb->needs >= SLW_NEEDS_INSTALL)
    g_option_context_add_main_entries (context, install_options, GETTEXT_PACKAGE);
  if (verb->transfers)
    g_option_context_add_main_entries (context, transfer_options, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, common_options, GETTEXT_PACKAGE);

  if (!g_option_context_parse_strv (context, &words, &cause))
    return slw_fail (error, SLW_ERROR_USAGE, "%s", cause->message);
  cli->json = json;
  if (cli->arguments == NULL)
    cli->arguments = g_new0 (char *, 1);
  return TRUE;
}

static gboolean
check_arguments (const SlwCli *cli, const SlwVerb *verb, GError **error)
{
  guint count = g_strv_length (cli->arguments);

  if (count < verb->min_arguments)
    return slw_fail (error, SLW_ERROR_USAGE, _("An argument is missing: slipway %s %s"), verb->name,
                     verb->synopsis);
  if (count > verb->max_arguments)
    return slw_fail (error, SLW_ERROR_USAGE, _("The argument “%s” is not expected."),
                     cli->arguments[verb->max_arguments]);
  return TRUE;
}

/* A script's unset variable must not come to mean the current folder, or no game file. */
static gboolean
check_not_empty (const char *option, const char *value, GError **error)
{
  return value == NULL || *value != '\0'
         || slw_fail (error, SLW_ERROR_USAGE, _("The value of %s is empty."), option);
}

/* Empty if there is none. A feed that is given alone is not lent another game's keys and folder. */
static const char *
find_game_file (void)
{
  if (game_file != NULL)
    return game_file;
  if (*BRANDED_GAME_FILE == '\0' && feed == NULL
      && g_file_test (USUAL_GAME_FILE, G_FILE_TEST_EXISTS))
    return USUAL_GAME_FILE;
  return BRANDED_GAME_FILE;
}

static gboolean
dir_has_ledger (void)
{
  g_autofree char *path = g_build_filename (dir, SLW_STATE_FOLDER, SLW_LEDGER_NAME, NULL);

  return dir != NULL && g_file_test (path, G_FILE_TEST_EXISTS);
}

static gboolean
load_game (SlwCli *cli, const SlwVerb *verb, GError **error)
{
  const char *path = find_game_file ();

  if (*path != '\0')
    cli->game = slw_game_load_with_feed (path, feed, error);
  else if (feed != NULL)
    cli->game = slw_game_new_for_feed (feed, error);
  else if (verb->dir_is_enough && dir_has_ledger ())
    cli->game = slw_game_new_for_feed (dir, error); /* a game needs a feed, even an unread one */
  else if (verb->needs >= SLW_NEEDS_FEED)
    return slw_fail (error, SLW_ERROR_USAGE,
                     _("Name the game with --game GAME.ini, or a plain feed with --feed URL."));
  else
    return TRUE;

  if (cli->game == NULL)
    return FALSE;

  cli->game->allow_insecure |= allow_insecure;
  for (char **warning = cli->game->warnings; *warning != NULL; warning++)
    slw_cli_warn ("%s", *warning);
  return TRUE;
}

gboolean
slw_options_apply (SlwCli *cli, const SlwVerb *verb, char **argv, GError **error)
{
  if (!parse (cli, verb, argv, error) || !check_arguments (cli, verb, error)
      || !check_not_empty ("--game", game_file, error) || !check_not_empty ("--feed", feed, error)
      || !check_not_empty ("--dir", dir, error) || !slw_rate_parse (rate, &cli->rate, error))
    return FALSE;
  if (verb->needs >= SLW_NEEDS_GAME_FILE && !load_game (cli, verb, error))
    return FALSE;
  if (verb->needs >= SLW_NEEDS_INSTALL)
    {
      cli->dir =
          dir != NULL ? g_canonicalize_filename (dir, NULL) : slw_location_dup_dir (cli->game);
      slw_log_start (cli->game);
    }
  return TRUE;
}
