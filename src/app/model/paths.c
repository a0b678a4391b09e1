#include "app/model/paths.h"

#include "config.h"

#include <glib.h>

static const struct
{
  const char *built;
  const char *installed;
} places[] = {
  [SLW_PATH_SCHEMAS] = { "data/schema", PKGDATADIR "/../glib-2.0/schemas" },
  [SLW_PATH_ICONS] = { "data/icons", PKGDATADIR "/../icons" },
  [SLW_PATH_LOCALES] = { "po", LOCALEDIR },
  [SLW_PATH_DEMO_GAME] = { "demo/game.ini", PKGDATADIR "/demo/game.ini" },
};

/* The launcher and its tests are both built two folders below the top. */
static gpointer
find_build_tree (gpointer data)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *top = program != NULL ? g_canonicalize_filename ("../../..", program) : NULL;
  g_autofree char *mark = top != NULL ? g_build_filename (top, "meson-info", NULL) : NULL;

  return mark != NULL && g_file_test (mark, G_FILE_TEST_IS_DIR) ? g_steal_pointer (&top) : NULL;
}

char *
slw_paths_dup (SlwPathKind kind)
{
  static GOnce once = G_ONCE_INIT;
  const char *build_tree = g_once (&once, find_build_tree, NULL);

  if (build_tree != NULL)
    return g_build_filename (build_tree, places[kind].built, NULL);
  return g_canonicalize_filename (places[kind].installed, NULL);
}
