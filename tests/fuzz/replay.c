/* Runs a fuzz target as an ordinary test, on its seeds and on simple damage to each. */
#include "fuzz.h"

static void
replay_damaged (GBytes *input)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (input, &size);

  for (gsize i = 0; i < size; i++)
    {
      guint8 *copy = g_memdup2 (data, size);
      copy[i] ^= 1 << (i % 8);

      g_autoptr (GBytes) flipped = g_bytes_new_take (copy, size);
      g_autoptr (GBytes) cut = g_bytes_new (data, i);
      fuzz_parse (flipped);
      fuzz_parse (cut);
    }
}

static void
test_seed (gconstpointer path)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  g_autoptr (GBytes) input = g_mapped_file_get_bytes (file);
  g_autofree char *name = g_path_get_basename (path);
  gboolean accepted = fuzz_parse (input);

  /* GLib's versions disagree about some seeds, which then need only be survived. */
  if (!g_str_has_prefix (name, "either-"))
    g_assert_cmpint (accepted, ==, g_str_has_prefix (name, "good-"));
  replay_damaged (input);
}

static void
test_sample (gconstpointer sample)
{
  g_assert_true (fuzz_parse ((GBytes *) sample));
  replay_damaged ((GBytes *) sample);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_cmpint (argc, ==, 2);

  g_autoptr (GDir) corpus = g_dir_open (argv[1], 0, NULL);
  g_autoptr (GBytes) sample = fuzz_dup_sample ();
  for (const char *name; (name = g_dir_read_name (corpus));)
    {
      g_autofree char *test = g_strconcat ("/seed/", name, NULL);

      g_test_add_data_func_full (test, g_build_filename (argv[1], name, NULL), test_seed, g_free);
    }
  if (sample)
    g_test_add_data_func ("/sample", sample, test_sample);
  return g_test_run ();
}
