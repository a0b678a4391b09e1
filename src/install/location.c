#include "install/location.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "core/error.h"
#include "core/folder.h"
#include "core/path.h"

#define FORMAT 1
#define GROUP "Location"
#define KEY_CHOSEN "Chosen"

/* Each install's mount point, under a digest of the install's real path. */
#define DRIVES_GROUP "Drives"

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

/* Paths are kept as file: URIs, because a key file holds only UTF-8. */
static char *
get_path (GKeyFile *record, const char *group, const char *key)
{
  g_autofree char *uri = g_key_file_get_string (record, group, key, NULL);

  return uri != NULL ? g_filename_from_uri (uri, NULL, NULL) : NULL;
}

/* Returns whether that changed the record. */
static gboolean
set_path (GKeyFile *record, const char *group, const char *key, const char *path)
{
  g_autofree char *old = get_path (record, group, key);
  g_autofree char *uri = path != NULL ? g_filename_to_uri (path, NULL, NULL) : NULL;

  if (uri != NULL)
    g_key_file_set_string (record, group, key, uri);
  else
    g_key_file_remove_key (record, group, key, NULL);
  return g_strcmp0 (old, path) != 0;
}

/* Follows the links in as much of @path as exists. */
static char *
dup_real_path (const char *path, GError **error)
{
  char *real = realpath (path, NULL);
  g_autofree char *target = NULL;
  g_autofree char *parent = NULL;
  g_autofree char *real_parent = NULL;

  if (real != NULL)
    return real;

  target = g_file_read_link (path, NULL);
  if (target != NULL)
    {
      slw_fail (error, SLW_ERROR_UNAVAILABLE,
                _("%s is a link to %s, which is not there. Its drive may not be connected."), path,
                target);
      return NULL;
    }

  parent = g_path_get_dirname (path);
  if (g_str_equal (parent, path))
    return g_steal_pointer (&parent);

  real_parent = dup_real_path (parent, error);
  return real_parent != NULL ? g_build_filename (real_parent, slw_path_name (path), NULL) : NULL;
}

/* The mount point that a real @path lies under, or would if it existed; NULL for the root. */
static char *
find_drive (const char *path)
{
  g_autofree char *at = g_strdup (path);

  while (at != NULL && !g_str_equal (at, "/") && g_path_is_absolute (at))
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

static char *
dup_drive_key (const char *real_dir)
{
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, real_dir, -1);
}

/* The record's own drive is left out: it is there whenever the record is, wherever it is mounted.
 */
static gboolean
set_drive (GKeyFile *record, const char *dir)
{
  g_autofree char *real = dir != NULL ? dup_real_path (dir, NULL) : NULL;
  g_autofree char *key = real != NULL ? dup_drive_key (real) : NULL;
  g_autofree char *drive = find_drive (real);
  g_autofree char *config = dup_real_path (g_get_user_config_dir (), NULL);
  g_autofree char *own_drive = find_drive (config);

  return key != NULL
         && set_path (record, DRIVES_GROUP, key, g_strcmp0 (drive, own_drive) != 0 ? drive : NULL);
}

char *
slw_location_dup_dir (const SlwGame *game)
{
  g_autoptr (GKeyFile) record = load_record (game);
  char *chosen = get_path (record, GROUP, KEY_CHOSEN);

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

  set_path (record, GROUP, KEY_CHOSEN, absolute);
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
    if (slw_path_is_below (dir, roots[i]) && !slw_path_is_below (drive, roots[i]))
      return !g_file_test (dir, G_FILE_TEST_EXISTS)
             && (!g_file_test (parent, G_FILE_TEST_EXISTS) || access (parent, W_OK) != 0);
  return FALSE;
}

static gboolean
drive_is_absent (const SlwGame *game, const char *real_dir)
{
  g_autoptr (GKeyFile) record = load_record (game);
  g_autofree char *key = dup_drive_key (real_dir);
  g_autofree char *known = get_path (record, DRIVES_GROUP, key);
  g_autofree char *drive = find_drive (real_dir);

  if (known == NULL || g_strcmp0 (drive, known) == 0 || slw_path_is_below (drive, known))
    return is_on_absent_medium (real_dir, drive);

  /* A folder below the mount point can be there only if the player has made it anew. */
  return g_str_equal (real_dir, known) || !g_file_test (real_dir, G_FILE_TEST_IS_DIR);
}

gboolean
slw_location_check_drive (const SlwGame *game, const char *dir, GError **error)
{
  g_autofree char *real = dup_real_path (dir, error);

  return real != NULL
         && (!drive_is_absent (game, real)
             || slw_fail (error, SLW_ERROR_UNAVAILABLE,
                          _("The drive that holds %s is not connected."), dir));
}
