#include "site/platform.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "core/typed.h"
#include "feed/plain/plain.h"

static gboolean
has_manifest (const SlwPlainFormat *format, const char *folder, const char *platform)
{
  g_auto (GStrv) names = slw_plain_format_dup_paths (format, platform, NULL);

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_build_filename (folder, *name, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return TRUE;
    }
  return FALSE;
}

/* A platform's manifest and its folder are both named "<Platform>_…". */
static GPtrArray *
list_platforms (const SlwPlainFormat *format, const char *folder)
{
  g_autoptr (GDir) dir = folder != NULL ? g_dir_open (folder, 0, NULL) : NULL;
  GPtrArray *platforms = g_ptr_array_new_null_terminated (0, g_free, TRUE);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      const char *end = strrchr (name, '_');
      g_autofree char *platform = end != NULL ? g_strndup (name, end - name) : NULL;

      if (platform != NULL && has_manifest (format, folder, platform)
          && !g_ptr_array_find_with_equal_func (platforms, platform, g_str_equal, NULL))
        g_ptr_array_add (platforms, g_steal_pointer (&platform));
    }
  return platforms;
}

char *
slw_site_dup_platform (const SlwGame *game, const char *folder, GError **error)
{
  const SlwPlainFormat *format = slw_plain_format_find ("version-config", NULL);
  g_autofree char *feed_name = slw_typed_dup_file_name (game->feed);
  char *named = g_strdup (game->platform) ?: slw_plain_format_dup_platform (format, feed_name);
  g_autoptr (GPtrArray) platforms = NULL;
  g_autofree char *list = NULL;

  if (named != NULL)
    return named;

  platforms = list_platforms (format, folder);
  if (platforms->len <= 1)
    return platforms->len == 1 ? g_ptr_array_steal_index (platforms, 0) : NULL;

  list = g_strjoinv (", ", (GStrv) platforms->pdata);
  slw_fail (
      error, SLW_ERROR_NO_RELEASE,
      _("The folder has manifests for several platforms: %s. Set Platform in the game file, or give one manifest as the feed."),
      list);
  return NULL;
}
