#include "core/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Makes "inside" and "outside" in a private folder, with a link from the one to the other. */
static int
open_inside (void)
{
  g_autofree char *inside = g_build_filename (g_get_user_data_dir (), "inside", NULL);
  g_autofree char *outside = g_build_filename (g_get_user_data_dir (), "outside", NULL);
  g_autofree char *secret = g_build_filename (outside, "secret", NULL);
  int root;

  g_assert_no_errno (g_mkdir_with_parents (inside, 0700));
  g_assert_no_errno (g_mkdir_with_parents (outside, 0700));
  g_assert_true (g_file_set_contents (secret, "secret", -1, NULL));

  root = open (inside, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  g_assert_no_errno (symlinkat ("../outside", root, "out"));
  g_assert_no_errno (symlinkat ("../outside/secret", root, "shortcut"));
  return root;
}

static void
create (SlwCursor *cursor, const char *path)
{
  g_auto (SlwFd) fd = slw_cursor_open (cursor, path, O_WRONLY | O_CREAT, 0600);

  g_assert_cmpint (fd, >=, 0);
}

static void
test_confined (void)
{
  g_auto (SlwFd) root = open_inside ();
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (root);

  g_assert_cmpint (slw_cursor_open (&cursor, "out/new", O_WRONLY | O_CREAT, 0600), ==, -1);
  g_assert_cmpint (errno, ==, ENOTDIR);
  g_assert_cmpint (slw_cursor_open (&cursor, "shortcut", O_WRONLY, 0), ==, -1);
  g_assert_cmpint (slw_cursor_open (&cursor, "../outside/secret", O_RDONLY, 0), ==, -1);
  g_assert_null (slw_folder_read (root, "shortcut", 100));
}

static void
test_removed_folder_is_made_again (void)
{
  g_auto (SlwFd) root = open_inside ();
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (root);

  create (&cursor, "a/one");
  g_assert_true (slw_folder_remove (slw_cursor_parent (&cursor, "a", FALSE), "a"));
  create (&cursor, "a/two");
  g_assert_no_errno (faccessat (root, "a/two", F_OK, 0));
}

static SlwWalk
collect (const char *path, int parent, int type, gpointer paths)
{
  g_hash_table_add (paths, g_strdup (path));
  return g_str_equal (path, "skipped") ? SLW_WALK_SKIP : SLW_WALK_CONTINUE;
}

static void
test_walk_and_remove (void)
{
  static const char *const expected[] = {
    "out", "shortcut", "a", "a/b", "a/b/c", "a/bb", "skipped"
  };
  g_auto (SlwFd) root = open_inside ();
  g_auto (SlwFd) above = slw_folder_open (root, "..", FALSE);
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (root);
  g_autoptr (GHashTable) paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  create (&cursor, "a/b/c");
  create (&cursor, "a/bb");
  create (&cursor, "skipped/d");

  g_assert_true (slw_folder_walk (root, collect, paths, NULL));
  g_assert_cmpuint (g_hash_table_size (paths), ==, G_N_ELEMENTS (expected));
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_true (g_hash_table_contains (paths, expected[i]));

  g_assert_true (slw_folder_remove (above, "inside"));
  g_assert_cmpint (faccessat (above, "inside", F_OK, 0), ==, -1);
  g_assert_no_errno (faccessat (above, "outside/secret", F_OK, 0));
}

static void
test_replace_and_read (void)
{
  g_auto (SlwFd) root = open_inside ();
  g_autoptr (GBytes) content = g_bytes_new_static ("content", 7);
  g_autoptr (GBytes) read = NULL;
  g_autoptr (GBytes) secret = NULL;
  g_auto (SlwFd) outside = slw_folder_open (root, "../outside", FALSE);

  g_assert_true (slw_folder_replace (root, "shortcut", content, NULL));
  read = slw_folder_read (root, "shortcut", 7);
  g_assert_true (g_bytes_equal (read, content));
  secret = slw_folder_read (outside, "secret", 7);
  g_assert_cmpmem (g_bytes_get_data (secret, NULL), g_bytes_get_size (secret), "secret", 6);

  g_assert_null (slw_folder_read (root, "shortcut", 6));
  g_assert_cmpint (errno, ==, EFBIG);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/folder/confined", test_confined);
  g_test_add_func ("/folder/made-again", test_removed_folder_is_made_again);
  g_test_add_func ("/folder/walk-and-remove", test_walk_and_remove);
  g_test_add_func ("/folder/replace-and-read", test_replace_and_read);
  return g_test_run ();
}
