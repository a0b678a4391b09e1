#include "core/game.h"

#include "core/error.h"
#include "core/folder.h"
#include "core/keyfile.h"
#include "core/typed.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/utsname.h>

#define GROUP SLW_GAME_GROUP

static void
game_clear (gpointer data)
{
  SlwGame *game = data;

  g_free (game->id);
  g_free (game->name);
  g_free (game->feed);
  g_strfreev (game->mirrors);
  g_strfreev (game->public_keys);
  g_clear_pointer (&game->rules, slw_rules_unref);
  g_clear_pointer (&game->exclude, slw_globs_free);
  g_strfreev (game->warnings);
  g_free (game->install_dir);
  g_free (game->bundled);
  g_free (game->banner);
  g_free (game->game_log);
  g_free (game->support_url);
  g_free (game->channel);
  g_free (game->platform);
  g_free (game->game_version);
}

SlwGame *
slw_game_ref (SlwGame *game)
{
  return g_atomic_rc_box_acquire (game);
}

void
slw_game_unref (SlwGame *game)
{
  g_atomic_rc_box_release_full (game, game_clear);
}

static GStrv
list_unknown_keys (GKeyFile *file)
{
  static const char *const own_keys[] = {
    "AllowInsecure", "Banner",   "Bundled",     "Channel",    "Exclude",    "Feed",
    "Format",        "GameLog",  "GameVersion", "Id",         "InstallDir", "Mirrors",
    "Name",          "Platform", "PublicKeys",  "SupportUrl", NULL
  };
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  GPtrArray *warnings = g_ptr_array_new ();

  for (GStrv group = groups; *group; group++)
    {
      const char *const *rules_keys = slw_rules_get_keys (*group);
      g_auto (GStrv) keys = g_key_file_get_keys (file, *group, NULL, NULL);

      if (!rules_keys)
        g_ptr_array_add (
            warnings,
            g_strdup_printf (_("The game file’s unknown group [%s] is ignored."), *group));
      for (GStrv key = keys; rules_keys && *key; key++)
        if (!slw_keyfile_knows_key (rules_keys, *key)
            && !(g_str_equal (*group, GROUP) && slw_keyfile_knows_key (own_keys, *key)))
          g_ptr_array_add (
              warnings, g_strdup_printf (_("The game file’s unknown key “%s” in [%s] is ignored."),
                                         *key, *group));
    }
  g_ptr_array_add (warnings, NULL);
  return (GStrv) g_ptr_array_free (warnings, FALSE);
}

static char *
dup_required (GKeyFile *file, const char *key, GError **error)
{
  char *value = slw_keyfile_dup_text (file, GROUP, key);

  if (!value)
    slw_fail (error, SLW_ERROR_GAME_FILE,
              _("%s is missing from [Game]. Keys and groups are case-sensitive."), key);
  return value;
}

static gboolean
check_format (GKeyFile *file, GError **error)
{
  g_autofree char *format = slw_keyfile_dup_text (file, GROUP, "Format");

  return !format || g_str_equal (format, SLW_GAME_FORMAT)
         || slw_fail (error, SLW_ERROR_TOO_NEW,
                      _("The game file is of format %s, which needs a newer launcher."), format);
}

static gboolean
read_identity (SlwGame *game, GKeyFile *file, GError **error)
{
  game->id = dup_required (file, "Id", error);
  if (!game->id || !slw_rules_check_id (game->id, error))
    return FALSE;

  game->name = slw_keyfile_dup_translated (file, GROUP, "Name");
  if (!game->name)
    game->name = g_strdup (game->id);
  return TRUE;
}

/* Replaces a feed as the file spells it by its URI. */
static gboolean
locate_feed (char **feed, const char *key, const char *folder, GError **error)
{
  g_autofree char *typed = g_steal_pointer (feed);
  g_autofree char *expanded = slw_typed_is_url (typed)
                                  ? g_strdup (typed)
                                  : slw_typed_expand (key, g_strdelimit (typed, "\\", '/'), error);

  *feed = expanded ? slw_typed_address (expanded, folder, error) : NULL;
  return *feed != NULL;
}

static gboolean
read_feeds (SlwGame *game, GKeyFile *file, const char *folder, GError **error)
{
  g_auto (GStrv) mirrors = slw_keyfile_dup_list (file, GROUP, "Mirrors");

  game->feed = dup_required (file, "Feed", error);
  if (!game->feed || !locate_feed (&game->feed, "Feed", folder, error))
    return FALSE;

  game->mirrors = g_new0 (char *, g_strv_length (mirrors) + 1);
  for (guint i = 0; mirrors[i]; i++)
    {
      game->mirrors[i] = g_strdup (mirrors[i]);
      if (!locate_feed (&game->mirrors[i], "Mirrors", folder, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_trust (SlwGame *game, GKeyFile *file, GError **error)
{
  game->public_keys = slw_keyfile_dup_list (file, GROUP, "PublicKeys");

  /* The value is not shown, in case a secret key was pasted here. */
  for (guint i = 0; game->public_keys[i]; i++)
    if (!g_regex_match_simple ("^[A-Za-z0-9+/]{43}=$", game->public_keys[i], 0, 0))
      return slw_fail (
          error, SLW_ERROR_GAME_FILE,
          _("Key %u of PublicKeys is not a public key, which is 44 characters of Base64. Put “;” between keys."),
          i + 1);
  return slw_keyfile_get_boolean (file, GROUP, "AllowInsecure", &game->allow_insecure, error);
}

/* Without a @folder, a relative path stays relative. */
static gboolean
read_path (char **path, GKeyFile *file, const char *key, const char *folder, GError **error)
{
  g_autofree char *typed = slw_keyfile_dup_text (file, GROUP, key);

  if (!typed)
    return TRUE;
  if (slw_typed_is_url (typed))
    return slw_fail (error, SLW_ERROR_GAME_FILE,
                     _("%s must be a local path, with no URL scheme or drive letter."), key);

  g_autofree char *expanded = slw_typed_expand (key, g_strdelimit (typed, "\\", '/'), error);
  if (!expanded)
    return FALSE;
  *path = folder ? g_canonicalize_filename (expanded, folder) : g_steal_pointer (&expanded);
  return TRUE;
}

static SlwGame *
read_game (GKeyFile *file, const char *folder, const char *feed, GError **error)
{
  g_autoptr (SlwGame) game = g_atomic_rc_box_new0 (SlwGame);

  game->warnings = list_unknown_keys (file);
  game->exclude = slw_rules_read_globs (file, GROUP, "Exclude");
  game->support_url = slw_keyfile_dup_text (file, GROUP, "SupportUrl");
  game->channel = slw_keyfile_dup_text (file, GROUP, "Channel");
  game->platform = slw_keyfile_dup_text (file, GROUP, "Platform");
  game->game_version = slw_keyfile_dup_text (file, GROUP, "GameVersion");

  if (!check_format (file, error) || !read_identity (game, file, error)
      || !(feed ? slw_game_set_feed (game, feed, error) : read_feeds (game, file, folder, error))
      || !read_trust (game, file, error)
      || !read_path (&game->install_dir, file, "InstallDir", folder, error)
      || !read_path (&game->bundled, file, "Bundled", folder, error)
      || !read_path (&game->banner, file, "Banner", folder, error)
      || !read_path (&game->game_log, file, "GameLog", NULL, error))
    return NULL;

  game->rules = slw_rules_read (file, error);
  return game->rules ? g_steal_pointer (&game) : NULL;
}

static SlwGame *
parse (GBytes *content, const char *folder, const char *feed, GError **error)
{
  gsize size;
  const char *text = g_bytes_get_data (content, &size);
  g_autoptr (GKeyFile) file = slw_keyfile_parse (text ? text : "", size, error);
  g_autofree char *absolute_folder = g_canonicalize_filename (folder, NULL);
  SlwGame *game = file ? read_game (file, absolute_folder, feed, error) : NULL;

  if (game)
    game->has_file = TRUE;
  return game;
}

SlwGame *
slw_game_parse (GBytes *content, const char *folder, GError **error)
{
  return parse (content, folder, NULL, error);
}

SlwGame *
slw_game_load_with_feed (const char *path, const char *feed, GError **error)
{
  g_auto (SlwFd) fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  g_autofree char *text = g_malloc (SLW_MAX_KEYFILE_SIZE + 1);
  gssize size = fd < 0 ? -1 : slw_fd_read_at (fd, text, SLW_MAX_KEYFILE_SIZE + 1, 0);

  if (size < 0)
    {
      const char *cause = g_strerror (errno);

      slw_fail (error, SLW_ERROR_GAME_FILE, _("Could not read the game file “%s”: %s"), path,
                cause);
      return NULL;
    }

  g_autoptr (GBytes) content = g_bytes_new_static (text, size);
  g_autofree char *folder = g_path_get_dirname (path);
  SlwGame *game = parse (content, folder, feed, error);
  if (!game)
    g_prefix_error (error, "%s: ", path);
  return game;
}

SlwGame *
slw_game_load (const char *path, GError **error)
{
  return slw_game_load_with_feed (path, NULL, error);
}

SlwGame *
slw_game_new_for_feed (const char *feed, GError **error)
{
  g_autofree char *address = slw_typed_address (feed, NULL, error);

  if (!address)
    return NULL;

  /* The id leaves out the query and the credentials, which may change from one run to the next. */
  g_autofree char *host = NULL;
  g_autofree char *path = NULL;
  int port = -1;
  g_uri_split (address, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL, NULL, &host, &port,
               &path, NULL, NULL, NULL);
  g_autofree char *place = g_strdup_printf ("%s:%d%s", host ? host : "", port, path ? path : "");
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, place, -1);
  g_autofree char *id = g_strdup_printf ("feed-%.12s", hash);

  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_key_file_set_value (file, GROUP, "Id", id);
  g_key_file_set_value (file, GROUP, "Name", _("Game"));
  return read_game (file, NULL, address, error);
}

gboolean
slw_game_set_feed (SlwGame *game, const char *feed, GError **error)
{
  char *address = slw_typed_address (feed, NULL, error);

  if (!address)
    return FALSE;
  g_free (game->feed);
  game->feed = address;
  g_strfreev (game->mirrors);
  game->mirrors = g_new0 (char *, 1);
  return TRUE;
}

gboolean
slw_game_outdates (const SlwGame *game, const SlwRelease *release)
{
  return release->game_version && game->game_version
         && !g_str_equal (release->game_version, game->game_version);
}

const char *
slw_default_platform (void)
{
  struct utsname system;
  static char *platform;

  if (g_once_init_enter (&platform))
    g_once_init_leave (
        &platform, g_strconcat ("linux-", uname (&system) == 0 ? system.machine : "unknown", NULL));
  return platform;
}
