#include "core/error.h"
#include "core/release.h"

#include <string.h>

static void
add (SlwRelease *release, const char *path, guint64 size)
{
  SlwDigest digest = slw_digest_compute (SLW_DIGEST_MD5, path, strlen (path));

  slw_release_add_raw_file (release, path, size, &digest, path);
}

static void
assert_refused (SlwRelease *release, SlwError code)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (slw_release_seal (release, &error));
  g_assert_error (error, SLW_ERROR, (int) code);
}

static void
test_sorting_keeps_sources_with_their_files (void)
{
  g_autoptr (SlwRelease) release = slw_release_new ();

  add (release, "z", 1);
  slw_release_add_file (release, "empty", SLW_FILE_FOLDER, NULL);
  add (release, "a/b", SLW_SIZE_UNKNOWN);
  add (release, "m", 3);
  g_assert_true (slw_release_seal (release, NULL));

  g_assert_cmpuint (slw_release_find (release, "m"), ==, 2);
  g_assert_cmpuint (slw_release_find (release, "a"), ==, SLW_NONE);
  for (guint i = 0; i < release->sources->len; i++)
    {
      const SlwSource *source = slw_release_source (release, i);
      guint32 file = slw_release_file_of_piece (release, source->yields[0].piece);

      g_assert_cmpstr (slw_release_file (release, file)->path, ==, source->address);
    }

  slw_release_learn_size (release, 0, 9);
  g_assert_cmpuint (slw_release_file (release, 0)->size, ==, 9);
}

static void
test_match_paths (void)
{
  static const guint32 expected[] = { SLW_NONE, 1, 3, SLW_NONE };
  g_autoptr (SlwRelease) from = slw_release_new ();
  g_autoptr (SlwRelease) to = slw_release_new ();
  g_autofree guint32 *matches = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      add (from, (const char *[]){ "b", "c", "e", "f" }[i], 1);
      add (to, (const char *[]){ "a", "c", "d", "e" }[i], 1);
    }

  matches = slw_release_match_paths (from, to);
  g_assert_cmpmem (matches, sizeof expected, expected, sizeof expected);
}

static void
test_collisions (void)
{
  /* "a.txt" sorts between "a" and "a/b". */
  static const char *const cases[][3] = { { "a", "b", "a" },
                                          { "a", "a.txt", "a/b" },
                                          { "x/a/b/c", "x/y", "x/a" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlwRelease) release = slw_release_new ();

      for (gsize n = 0; n < G_N_ELEMENTS (cases[i]); n++)
        add (release, cases[i][n], 1);
      assert_refused (release, SLW_ERROR_UNSAFE_PATH);
    }
}

static void
test_no_path_through_a_link (void)
{
  g_autoptr (SlwRelease) release = slw_release_new ();

  slw_release_add_file (release, "data", SLW_FILE_LINK, "assets");
  add (release, "data/level", 1);
  assert_refused (release, SLW_ERROR_UNSAFE_PATH);
}

static void
test_size_limit (void)
{
  g_autoptr (SlwRelease) release = slw_release_new ();

  add (release, "a", SLW_MAX_RELEASE_SIZE);
  g_assert_true (slw_release_seal (release, NULL));
  add (release, "b", 1);
  assert_refused (release, SLW_ERROR_TOO_LARGE);
}

static void
test_frames_must_hold_their_pieces (void)
{
  g_autoptr (SlwRelease) release = slw_release_new ();
  SlwYield yield = { .piece = 0, .offset = 6 };
  SlwSource frame = {
    .address = "pack",
    .encoding = SLW_ENCODING_ZSTD,
    .length = 9,
    .decoded_size = 10,
    .n_yields = 1,
    .yields = &yield,
  };

  add (release, "a", 4);
  g_assert_true (slw_release_check_source (release, &frame, NULL));
  yield.offset = 7;
  g_assert_false (slw_release_check_source (release, &frame, NULL));
  yield = (SlwYield){ .piece = 1 };
  g_assert_false (slw_release_check_source (release, &frame, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/release/sorting", test_sorting_keeps_sources_with_their_files);
  g_test_add_func ("/release/match-paths", test_match_paths);
  g_test_add_func ("/release/collisions", test_collisions);
  g_test_add_func ("/release/through-a-link", test_no_path_through_a_link);
  g_test_add_func ("/release/size-limit", test_size_limit);
  g_test_add_func ("/release/frames", test_frames_must_hold_their_pieces);
  return g_test_run ();
}
