#include "install/location.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "core/error.h"
#include "core/folder.h"

#define FORMAT 1
#define GROUP "Location"

/* Paths are kept as file: URIs, because a key file holds only UTF-8. */
#define KEY_CHOSEN "Chosen"
#define KEY_INSTALL "Install"
#define KEY_DRIVE "Drive"

static char *
dup_record_path (const SlwGame *game)
{
  g_autofree char *name = g_strconcat (game->id, ".location", NULL);

  return g_build_filename (g_get_user_config_dir (), "slipway", name, NULL);
}

/* A record that is missing, damaged or of another format reads as an empty one. */
static GKeyFile *
load_record (const SlwGame *game)
{
  g_autofree char *path = dup_record_path (game);
  g_autoptr (GKeyFile) record = g_key_file_new ();

  if (g_key_file_load_from_file (record, path, G_KEY_FILE_NONE, NULL)
      && g_key_file_get_integer (record, GROUP, "Format", NULL) == FORMAT)
    return g_steal_pointer (&record);
  return g_key_file_new ();
}

static gboolean
save_record (const SlwGame *game, GKeyFile *record, GError **error)
{
  g_autofree char *path = dup_record_path (game);
  g_autofree char *folder = g_path_get_dirname (path);

  g_key_file_set_integer (record, GROUP, "Format", FORMAT);
  if (g_mkdir_with_parents (folder, 0700) != 0)
    return slw_fail_errno (error, _("Could not create the folder %s"), folder);
  return g_key_file_save_to_file (record, path, error);
}

static char *
get_path (GKeyFile *record, const char *key)
{
  g_autofree char *uri = g_key_file_get_string (record, GROUP, key, NULL);

  return uri != NULL ? g_filename_from_uri (uri, NULL, NULL) : NULL;
}

/* Returns whether that changed the record. */
static gboolean
set_path (GKeyFile *record, const char *key, const char *path)
{
  g_autofree char *old = get_path (record, key);
  g_autofree char *uri = path != NULL ? g_filename_to_uri (path, NULL, NULL) : NULL;

  if (uri != NULL)
    g_key_file_set_string (record, GROUP, key, uri);
  else
    g_key_file_remove_key (record, GROUP, key, NULL);
  return g_strcmp0 (old, path) != 0;
}

/* The mount point that @path lies under, or would if it existed; NULL for the root. */
static char *
find_drive (const char *path)
{
  g_autofree char *at = g_strdup (path);

  while (!g_str_equal (at, "/") && g_path_is_absolute (at))
    {
      g_autofree char *parent = g_path_get_dirname (at);
      struct stat inner, outer;

      if (stat (at, &inner) == 0 && stat (parent, &outer) == 0 && inner.st_dev != outer.st_dev)
        return g_steal_pointer (&at);
      g_free (at);
      at = g_steal_pointer (&parent);
    }
  return NULL;
}

static gboolean
is_below (const char *path, const char *folder)
{
  return path != NULL && g_str_has_prefix (path, folder) && path[strlen (folder)] == '/';
}

static gboolean
set_drive (GKeyFile *record, const char *dir)
{
  g_autofree char *drive = dir != NULL ? find_drive (dir) : NULL;
  gboolean moved = set_path (record, KEY_INSTALL, dir);

  return set_path (record, KEY_DRIVE, drive) || moved;
}

char *
slw_location_dup_dir (const SlwGame *game)
{
  g_autoptr (GKeyFile) record = load_record (game);
  char *chosen = get_path (record, KEY_CHOSEN);

  if (chosen != NULL)
    return chosen;
  if (game->install_dir != NULL)
    return g_strdup (game->install_dir);
  return g_build_filename (g_get_user_data_dir (), game->id, NULL);
}

gboolean
slw_location_choose_dir (const SlwGame *game, const char *dir, GError **error)
{
  g_autoptr (GKeyFile) record = load_record (game);
  g_autofree char *absolute = dir != NULL ? g_canonicalize_filename (dir, NULL) : NULL;

  set_path (record, KEY_CHOSEN, absolute);
  set_drive (record, absolute);
  return save_record (game, record, error);
}

void
slw_location_note_drive (const SlwGame *game, const char *dir)
{
  g_autoptr (GKeyFile) record = load_record (game);

  if (set_drive (record, dir))
    save_record (game, record, NULL);
}

/* Desktops mount removable drives below these folders, and remove the mount point afterwards. */
static gboolean
is_on_absent_medium (const char *dir, const char *drive)
{
  static const char *const roots[] = { "/run/media", "/media" };
  g_autofree char *parent = g_path_get_dirname (dir);

  for (gsize i = 0; i < G_N_ELEMENTS (roots); i++)
    if (is_below (dir, roots[i]) && !is_below (drive, roots[i]))
      return !g_file_test (dir, G_FILE_TEST_EXISTS)
             && (!g_file_test (parent, G_FILE_TEST_EXISTS) || access (parent, W_OK) != 0);
  return FALSE;
}

gboolean
slw_location_check_drive (const SlwGame *game, const char *dir, GError **error)
{
  g_autoptr (GKeyFile) record = load_record (game);
  g_autofree char *install = get_path (record, KEY_INSTALL);
  g_autofree char *known = g_strcmp0 (install, dir) == 0 ? get_path (record, KEY_DRIVE) : NULL;
  g_autofree char *drive = find_drive (dir);
  gboolean is_gone = known != NULL && g_strcmp0 (drive, known) != 0 && !is_below (drive, known);

  /* A folder below the mount point can be there only if the player has made it anew. */
  if (is_gone && !g_str_equal (dir, known) && g_file_test (dir, G_FILE_TEST_IS_DIR))
    return TRUE;
  if (is_gone || is_on_absent_medium (dir, drive))
    return slw_fail (error, SLW_ERROR_UNAVAILABLE, _("The drive that holds %s is not connected."),
                     dir);
  return TRUE;
}
