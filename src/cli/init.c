#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "core/typed.h"
#include "publish/keyring.h"

static char *id;
static char *name;
static char *feed;
static char *exec;
static char *key_path;
static gboolean plain;

static const GOptionEntry options[] = {
  { "id", 0, 0, G_OPTION_ARG_STRING, &id, N_("A short name for the game that never changes"),
    N_("ID") },
  { "name", 0, 0, G_OPTION_ARG_STRING, &name, N_("The name that players see"), N_("NAME") },
  { "feed", 0, 0, G_OPTION_ARG_STRING, &feed, N_("Where players will find the feed"), N_("URL") },
  { "exec", 0, 0, G_OPTION_ARG_STRING, &exec, N_("The command that starts the game"),
    N_("COMMAND") },
  { "key", 0, 0, G_OPTION_ARG_FILENAME, &key_path,
    N_("Where the secret key is, or is to be created"), N_("FILE") },
  { "plain", 0, 0, G_OPTION_ARG_NONE, &plain, N_("Make no key, for an existing unsigned server"),
    NULL },
  G_OPTION_ENTRY_NULL,
};

/* Outside quotes, these characters may start a comment. */
static void
set_text (GKeyFile *file, const char *key, const char *text)
{
  const char *quote = strpbrk (text, "#;") != NULL && strchr (text, '"') == NULL ? "\"" : "";
  g_autofree char *value = g_strconcat (quote, text, quote, NULL);

  g_key_file_set_value (file, "Game", key, value);
}

static GBytes *
compose (const char *public_key)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  gsize size;
  char *text;

  g_key_file_set_value (file, "Game", "Format", SLW_GAME_FORMAT);
  g_key_file_set_value (file, "Game", "Id", id);
  set_text (file, "Name", name);
  set_text (file, "Feed", feed);
  if (public_key != NULL)
    g_key_file_set_value (file, "Game", "PublicKeys", public_key);
  if (exec != NULL)
    g_key_file_set_value (file, "Game", "Exec", exec);

  text = g_key_file_to_data (file, &size, NULL);
  return g_bytes_new_take (text, size);
}

static gboolean
is_one_line (const char *value)
{
  return value == NULL || strpbrk (value, "\r\n") == NULL;
}

/* Before a key is made, so that a mistake leaves nothing behind. */
static gboolean
check_options (const char *path, const char *folder, GError **error)
{
  g_autoptr (GBytes) content = NULL;
  g_autoptr (SlwGame) game = NULL;

  if (id == NULL || name == NULL || feed == NULL)
    return slw_fail (error, SLW_ERROR_USAGE, _("Give the game’s --id, --name and --feed."));
  if (!is_one_line (id) || !is_one_line (name) || !is_one_line (feed) || !is_one_line (exec))
    return slw_fail (error, SLW_ERROR_USAGE, _("A value in a game file must be one line."));
  if (plain && key_path != NULL)
    return slw_fail (error, SLW_ERROR_USAGE, _("Give --key or --plain, not both."));
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return slw_fail (error, SLW_ERROR_GAME_FILE, _("“%s” already exists, and was left as it is"),
                     path);

  content = compose (NULL);
  game = slw_game_parse (content, folder, error);
  return game != NULL;
}

static char *
ensure_key (SlwCli *cli, GError **error)
{
  g_autofree char *path = key_path != NULL ? g_canonicalize_filename (key_path, NULL)
                                           : slw_keyring_dup_default_path (id);
  g_autofree char *shown = g_filename_display_name (path);
  gboolean created;
  g_autoptr (SlwKey) key = slw_keyring_ensure (path, &created, error);

  if (key == NULL)
    return NULL;

  if (created)
    slw_cli_print (
        cli,
        _("Created the secret key %s. Back it up and keep it private: without it you cannot update the game."),
        shown);
  else
    slw_cli_print (cli, _("Using the secret key that is already at %s."), shown);
  json_object_set_string_member (cli->result, "key", shown);
  return slw_key_dup_public (key);
}

static gboolean
create (const char *path, const char *folder, GBytes *content, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GOutputStream) out = NULL;

  g_mkdir_with_parents (folder, 0777);
  out = (GOutputStream *) g_file_create (file, G_FILE_CREATE_NONE, NULL, &cause);
  if (out != NULL
      && g_output_stream_write_all (out, g_bytes_get_data (content, NULL),
                                    g_bytes_get_size (content), NULL, NULL, &cause)
      && g_output_stream_close (out, NULL, &cause))
    return TRUE;

  if (out != NULL)
    g_file_delete (file, NULL, NULL);
  return slw_fail (error, SLW_ERROR_GAME_FILE, "%s", cause->message);
}

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autofree char *path = g_canonicalize_filename (cli->arguments[0], NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *shown = g_filename_display_name (path);
  g_autofree char *public_key = NULL;
  g_autoptr (GBytes) content = NULL;

  if (!check_options (path, folder, error))
    return FALSE;

  public_key = plain ? NULL : ensure_key (cli, error);
  if (!plain && public_key == NULL)
    return FALSE;

  content = compose (public_key);
  if (!create (path, folder, content, error))
    return FALSE;

  slw_cli_print (cli, _("Created the game file %s."), shown);
  if (g_regex_match_simple ("^[\\w-]+([.:][\\w-]+)+/", feed, 0, 0))
    slw_cli_warn (
        _("The feed “%s” is a path on this computer. For a web address, start it with https://."),
        feed);
  json_object_set_string_member (cli->result, "game", shown);
  json_object_set_string_member (cli->result, "public_key", public_key);
  return TRUE;
}

const SlwVerb slw_verb_init = {
  .name = "init",
  .summary = N_("Create a game file and a signing key."),
  .synopsis = "GAME.ini --id ID --name NAME --feed URL",
  .min_arguments = 1,
  .max_arguments = 1,
  .needs = SLW_NEEDS_NOTHING,
  .options = options,
  .run = run,
};
