#include "core/error.h"
#include "core/globs.h"
#include "core/path.h"

static void
test_paths (void)
{
  static const char *const accepted[] = {
    "a", "a/b/c.txt", ".hidden", "..a/b..", "a b/+#%?[].x", "地图/第一关.map", "ab:c", ".slipways",
  };
  static const char *const refused[] = {
    "",      "/etc/passwd", "../a",  "a/../b",     "a/..",        "a//b",
    "a/",    "./a",         "C:/a",  "c:a",        "a\\b",        "a\nb",
    "a\177", "a\302\233b",  "a\377", ".slipway/x", ".SLIPWAY./x", "a/.slipway/ledger",
  };
  g_autofree char *long_name = g_strnfill (SLW_MAX_NAME_LENGTH + 1, 'n');

  for (gsize i = 0; i < G_N_ELEMENTS (accepted); i++)
    g_assert_true (slw_path_check (accepted[i], NULL));

  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_false (slw_path_check (refused[i], &error));
      g_assert_error (error, SLW_ERROR, SLW_ERROR_UNSAFE_PATH);
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
    }

  g_assert_false (slw_path_check (long_name, NULL));
  g_assert_true (slw_path_check (long_name + 1, NULL));
}

static void
test_links (void)
{
  g_assert_true (slw_path_check_link ("lib/a.so", "a.so.1", NULL));
  g_assert_true (slw_path_check_link ("lib/x/a.so", "../../bin/./a", NULL));
  g_assert_true (slw_path_check_link ("here", ".", NULL));

  g_assert_false (slw_path_check_link ("a", "..", NULL));
  g_assert_false (slw_path_check_link ("lib/a", "../../a", NULL));
  g_assert_false (slw_path_check_link ("a", "/usr/lib", NULL));
  g_assert_false (slw_path_check_link ("a", "", NULL));
  g_assert_false (slw_path_check_link ("a", ".slipway/ledger", NULL));
  /* "up" may itself be a link to the top, and then this would leave the install. */
  g_assert_false (slw_path_check_link ("lib/a", "up/..", NULL));
}

static void
test_address (void)
{
  g_autofree char *address = slw_path_to_address ("a b/c+d#e%f?g[h]:星.ab");

  g_assert_cmpstr (address, ==, "a%20b/c%2Bd%23e%25f%3Fg%5Bh%5D%3A%E6%98%9F.ab");
}

static void
test_globs (void)
{
  static const char *const patterns[] = { "*.pdb", "saves/", "./config.ini", "lang\\de", "**/cache",
                                          "[x]",   NULL };
  static const char *const matching[] = {
    "a.pdb",         "bin/a.pdb", "saves/1/slot", "config.ini",
    "lang/de/ui.po", "cache/a",   "x/cache/a",    "[x]",
  };
  static const char *const others[] = { "a.pdbx", "saves2/a", "old/config.ini", "lang/den", "x" };
  g_autoptr (SlwGlobs) globs = slw_globs_new (patterns);

  for (gsize i = 0; i < G_N_ELEMENTS (matching); i++)
    g_assert_true (slw_globs_match (globs, matching[i]));
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    g_assert_false (slw_globs_match (globs, others[i]));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/path/paths", test_paths);
  g_test_add_func ("/path/links", test_links);
  g_test_add_func ("/path/address", test_address);
  g_test_add_func ("/path/globs", test_globs);
  return g_test_run ();
}
