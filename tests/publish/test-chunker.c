#include "core/chunker.h"
#include "core/folder.h"
#include "publish/draft.h"

#include <fcntl.h>

#define MIB ((gsize) 1024 * 1024)

static char *folder;

/* The same bytes on every machine and with every GLib. */
static guint8 *
make_noise (gsize size)
{
  guint8 *bytes = g_malloc (size);
  guint64 state = 1;

  for (gsize i = 0; i < size; i++)
    {
      state = state * G_GUINT64_CONSTANT (6364136223846793005) + 1;
      bytes[i] = state >> 56;
    }
  return bytes;
}

static gboolean
add_size (const guint8 *chunk, gsize size, guint64 offset, gpointer sizes, GError **error)
{
  g_array_append_val (sizes, size);
  return TRUE;
}

/* Leaves the bytes in the folder, as its only file. */
static GArray *
split (const guint8 *bytes, gsize size)
{
  g_autofree char *path = g_build_filename (folder, "data", NULL);
  GArray *sizes = g_array_new (FALSE, FALSE, sizeof (gsize));
  SlwChunker chunker = slw_chunker_default ();
  g_auto (SlwFd) fd = -1;

  fd = open (path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  g_assert_true (slw_fd_write_at (fd, bytes, size, 0));
  g_assert_true (slw_chunker_split (&chunker, fd, add_size, sizes, NULL, NULL));
  return sizes;
}

/* Installed games and published sites depend on these never moving. */
static void
test_boundaries_are_fixed (void)
{
  static const gsize expected[] = { 89029, 34063, 28020, 78136, 60537, 58080, 68061, 79626, 28736 };
  g_autofree guint8 *bytes = make_noise (MIB / 2);
  g_autoptr (GArray) sizes = split (bytes, MIB / 2);

  g_assert_cmpmem (sizes->data, sizes->len * sizeof (gsize), expected, sizeof expected);
}

static void
test_a_shift_moves_few_boundaries (void)
{
  g_autofree guint8 *bytes = make_noise (4 * MIB);
  g_autoptr (GArray) whole = split (bytes, 4 * MIB);
  g_autoptr (GArray) shifted = split (bytes + 1000, 4 * MIB - 1000);

  for (guint i = 1; i + 3 < whole->len; i++)
    g_assert_cmpuint (g_array_index (whole, gsize, whole->len - i), ==,
                      g_array_index (shifted, gsize, shifted->len - i));
}

static void
test_small_and_uniform_files (void)
{
  gsize max = slw_chunker_default ().max_size;
  g_autofree guint8 *zeros = g_malloc0 (3 * max + 1);
  g_autoptr (GArray) none = split (zeros, 0);
  g_autoptr (GArray) one = split (zeros, 1);
  g_autoptr (GArray) exact = split (zeros, 3 * max);
  g_autoptr (GArray) over = split (zeros, 3 * max + 1);

  g_assert_cmpuint (none->len, ==, 0);
  g_assert_cmpuint (one->len, ==, 1);
  g_assert_cmpuint (exact->len, ==, 3);
  g_assert_cmpuint (over->len, ==, 4);
}

static void
test_parameters (void)
{
  SlwChunker usual = slw_chunker_default ();

  g_assert_true (slw_chunker_is_valid (&usual));
  g_assert_false (slw_chunker_is_valid (&(SlwChunker){ 0, 0, 0 }));
  g_assert_false (slw_chunker_is_valid (&(SlwChunker){ 1, 2, 3 }));
  g_assert_false (slw_chunker_is_valid (&(SlwChunker){ 4096, 1024, 8192 }));
  g_assert_false (slw_chunker_is_valid (&(SlwChunker){ 1024, 4096, G_MAXUINT32 }));
}

/* The zeros lie across the second stretch's start, where no boundary falls in step. */
static void
test_publish_splits_as_one_pass_does (void)
{
  gsize size = 66 * MIB;
  g_autofree guint8 *bytes = make_noise (size);
  g_autoptr (SlwGame) game = slw_game_new_for_feed ("site", NULL);
  g_autoptr (GArray) sizes = NULL;
  g_autoptr (SlwBuild) build = NULL;
  g_autoptr (SlwDraft) draft = NULL;

  memset (bytes + 31 * MIB, 0, 3 * MIB);
  sizes = split (bytes, size);
  build = slw_build_open (folder, NULL, NULL, NULL, NULL);
  draft = slw_draft_new (build, game->rules, NULL, NULL, NULL);

  g_assert_cmpuint (draft->release->pieces->len, ==, sizes->len);
  for (guint i = 0; i < sizes->len; i++)
    g_assert_cmpuint (slw_release_piece (draft->release, i)->size, ==,
                      g_array_index (sizes, gsize, i));
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chunker/boundaries-are-fixed", test_boundaries_are_fixed);
  g_test_add_func ("/chunker/a-shift-moves-few-boundaries", test_a_shift_moves_few_boundaries);
  g_test_add_func ("/chunker/small-and-uniform-files", test_small_and_uniform_files);
  g_test_add_func ("/chunker/parameters", test_parameters);
  g_test_add_func ("/chunker/publish-splits-as-one-pass-does",
                   test_publish_splits_as_one_pass_does);

  folder = g_dir_make_tmp ("slipway-XXXXXX", NULL);
  status = g_test_run ();
  slw_folder_remove (AT_FDCWD, folder);
  g_free (folder);
  return status;
}
