#include "core/path.h"
#include "feed/native/index.h"
#include "fuzz.h"
#include "install/envelope.h"

/* A tag, a version and a checksum. */
#define ENVELOPE_SIZE 16

static void
add_frame (SlwRelease *release)
{
  SlwDigest digests[] = { slw_digest_compute (SLW_DIGEST_SHA256, "one", 3),
                          slw_digest_compute (SLW_DIGEST_SHA256, "two", 3) };
  SlwSource frame = {
    .address = "packs/0",
    .encoding = SLW_ENCODING_ZSTD,
    .length = 20,
    .decoded_size = 6,
    .n_yields = 2,
    .yields = g_new (SlwYield, 2),
  };

  slw_release_add_file (release, "bin/game", SLW_FILE_EXECUTABLE, NULL);
  for (guint32 i = 0; i < 2; i++)
    frame.yields[i] = (SlwYield){ slw_release_add_piece (release, 3, &digests[i]), 3 * i };
  g_array_append_val (release->sources, frame);
}

SlwRelease *
fuzz_release_new (void)
{
  SlwRelease *release = slw_release_new ();
  SlwDigest md5 = slw_digest_compute (SLW_DIGEST_MD5, "ui", 2);
  SlwNote note = { "1.0", "First" };

  add_frame (release);
  slw_release_add_file (release, "bin/link", SLW_FILE_LINK, "game");
  slw_release_add_file (release, "mods", SLW_FILE_FOLDER, NULL);
  slw_release_add_raw_file (release, "ui.ab", SLW_SIZE_UNKNOWN, &md5, "ui.ab")->estimate = 2;
  g_array_append_val (release->notes, note);
  release->version = release->game_version = "1.0";
  release->rules = "[Game]\nExec=bin/game\n";
  release->chunker = slw_chunker_default ();
  release->manifest_name = "filelist.txt";
  release->manifest = g_bytes_new_static ("A|ui.ab|B", 9);

  g_assert_true (slw_release_seal (release, NULL));
  release->index = slw_index_write (release);
  return release;
}

void
fuzz_check_release (const SlwRelease *release)
{
  g_autoptr (GBytes) index = slw_index_write (release);
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwRelease) again = slw_index_read (index, &release->id, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (again->files->len, ==, release->files->len);
  for (guint i = 0; i < release->files->len; i++)
    {
      const char *path = slw_release_file (release, i)->path;

      g_assert_true (slw_path_check (path, NULL));
      g_assert_cmpuint (slw_release_find (again, path), ==, i);
    }
}

gboolean
fuzz_check_result (gconstpointer result, const GError *error)
{
  g_assert_true ((result == NULL) != (error == NULL));
  return result != NULL;
}

GBytes *
fuzz_rewrap (GBytes *stored)
{
  gsize size;
  const char *data = g_bytes_get_data (stored, &size);
  guint32 version;

  if (size < ENVELOPE_SIZE)
    return g_bytes_ref (stored);
  memcpy (&version, data + 4, sizeof version);
  return slw_envelope_wrap (data, GUINT32_FROM_LE (version),
                            g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, data + ENVELOPE_SIZE,
                                                       size - ENVELOPE_SIZE, 1));
}
