#include "level.h"

#define LEVEL_FILE "assets/level.ini"

static GdkTexture *
load_picture (const char *name, GError **error)
{
  g_autofree char *path = g_strdup_printf ("assets/%s.svg", name);
  GdkTexture *picture = gdk_texture_new_from_filename (path, error);

  if (picture == NULL)
    g_prefix_error (error, "%s: ", path);
  else
    g_print ("Loaded %s\n", path);
  return picture;
}

static void
flotsam_clear (gpointer data)
{
  Flotsam *flotsam = data;

  g_object_unref (flotsam->picture);
}

static gboolean
load_flotsam (Level *level, GKeyFile *file, GError **error)
{
  g_auto (GStrv) names = g_key_file_get_keys (file, "Points", NULL, NULL);

  if (names == NULL || names[0] == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, LEVEL_FILE ": no [Points]");
      return FALSE;
    }

  for (char **name = names; *name != NULL; name++)
    {
      Flotsam flotsam = {
        .picture = load_picture (*name, error),
        .points = g_key_file_get_integer (file, "Points", *name, NULL),
      };

      if (flotsam.picture == NULL)
        return FALSE;
      g_array_append_val (level->flotsam, flotsam);
    }
  return TRUE;
}

static char *
dup_text (GKeyFile *file, const char *key)
{
  char *text = g_key_file_get_locale_string (file, "Level", key, NULL, NULL);

  return text != NULL ? text : g_strdup ("");
}

Level *
level_load (GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (Level) level = g_new0 (Level, 1);

  if (!g_key_file_load_from_file (file, LEVEL_FILE, G_KEY_FILE_NONE, error))
    {
      g_prefix_error (error, LEVEL_FILE ": ");
      return NULL;
    }

  level->title = dup_text (file, "Title");
  level->version = dup_text (file, "Version");
  level->hint = dup_text (file, "Hint");
  level->speed = g_key_file_get_double (file, "Level", "Speed", NULL);
  level->flotsam = g_array_new (FALSE, FALSE, sizeof (Flotsam));
  g_array_set_clear_func (level->flotsam, flotsam_clear);

  level->sea = load_picture ("sea", error);
  if (level->sea == NULL)
    return NULL;
  level->boat = load_picture ("boat", error);
  if (level->boat == NULL || !load_flotsam (level, file, error))
    return NULL;
  return g_steal_pointer (&level);
}

void
level_free (Level *level)
{
  g_free (level->title);
  g_free (level->version);
  g_free (level->hint);
  g_clear_object (&level->sea);
  g_clear_object (&level->boat);
  g_clear_pointer (&level->flotsam, g_array_unref);
  g_free (level);
}
