#include <glib/gstdio.h>

#include "core/log.h"

static const SlwGame game = { .id = (char *) "starfall" };

static char *
tail_of (const char *content, gssize size, guint n_lines)
{
  g_autofree char *path = g_build_filename (g_get_user_cache_dir (), "some.log", NULL);

  g_mkdir_with_parents (g_get_user_cache_dir (), 0700);
  g_assert_true (g_file_set_contents (path, content, size, NULL));
  return slw_log_dup_tail (path, n_lines);
}

static void
test_tail (void)
{
  g_autofree char *last = tail_of ("a\nb\nc\n", -1, 2);
  g_autofree char *all = tail_of ("a\nb", -1, 5);
  g_autofree char *odd = tail_of ("a\r\nb\0c\033[2J\r\n", 12, 5);
  g_autofree char *filler = g_strnfill (100000, 'x');
  g_autofree char *content = g_strconcat (filler, "\nend\n", NULL);
  g_autofree char *whole_lines = tail_of (content, -1, 5);

  g_assert_cmpstr (last, ==, "b\nc");
  g_assert_cmpstr (all, ==, "a\nb");
  g_assert_cmpstr (odd, ==, "a\nbc\\x1b[2J");
  g_assert_cmpstr (whole_lines, ==, "end");
  g_assert_null (tail_of ("\n", -1, 5));
  g_assert_null (slw_log_dup_tail ("/nonexistent", 5));
}

static void
test_rotation (void)
{
  g_autofree char *path = slw_log_dup_path (&game, SLW_LOG_LAUNCHER);
  g_autofree char *previous = slw_log_dup_path (&game, SLW_LOG_LAUNCHER SLW_LOG_PREVIOUS);
  g_autofree char *filler = g_strnfill (3000, 'x');
  g_autofree char *tail = NULL;
  GStatBuf info;

  slw_log_start (&game);
  for (int i = 0; i < 500; i++)
    g_info ("%s", filler);
  g_info ("Fetching https://player:secret@cdn.example/feed.json?token=secret");
  g_debug ("Not for the log");

  tail = slw_log_dup_tail (path, 1);
  g_assert_true (g_str_has_suffix (tail, "Z Fetching https://cdn.example/feed.json"));
  g_assert_no_errno (g_stat (path, &info));
  g_assert_cmpint (info.st_size, <, 600000);
  g_assert_no_errno (g_stat (previous, &info));
  g_assert_cmpint (info.st_size, <, 600000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/log/tail", test_tail);
  g_test_add_func ("/log/rotation", test_rotation);
  return g_test_run ();
}
