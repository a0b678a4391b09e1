/* The input is tried as a patch object, and as the table of frames inside one, which a fuzzer could
 * not reach through zstd's checksum. */
#include "feed/native/frame.h"
#include "feed/native/header.h"
#include "feed/native/index.h"
#include "feed/native/sources.h"
#include "fuzz.h"

static void
append_part (GByteArray *object, GBytes *content)
{
  g_autoptr (SlwCompressor) compressor = slw_compressor_new ();
  g_autoptr (GBytes) frame = slw_compressor_run (compressor, g_bytes_get_data (content, NULL),
                                                 g_bytes_get_size (content), NULL, 0, 1, TRUE);

  slw_column_write_column (object, g_bytes_get_data (frame, NULL), g_bytes_get_size (frame));
}

static gboolean
read_object (GBytes *object, SlwRelease *base)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwRelease) release = slw_index_read_patch (object, base, &base->id, &error);
  g_auto (GStrv) packs = slw_index_list_patch_packs (object, NULL);

  if (!fuzz_check_result (release, error))
    return FALSE;

  g_assert_nonnull (packs);
  for (guint i = 0; i < release->patches->len; i++)
    {
      const SlwSource *patch = &g_array_index (release->patches, SlwSource, i);

      for (guint32 n = 0; n < patch->n_needs; n++)
        g_assert_cmpuint (patch->needs[n], <, base->pieces->len);
      for (guint32 n = 0; n < patch->n_yields; n++)
        g_assert_cmpuint (patch->yields[n].piece, <, release->pieces->len);
    }
  return TRUE;
}

gboolean
fuzz_parse (GBytes *input)
{
  g_autoptr (SlwRelease) base = fuzz_release_new ();
  GByteArray *parts = g_byte_array_new ();

  slw_header_write (parts, "SLWP");
  append_part (parts, base->index);
  append_part (parts, input);

  g_autoptr (GBytes) object = g_byte_array_free_to_bytes (parts);
  return read_object (input, base) || read_object (object, base);
}

GBytes *
fuzz_dup_sample (void)
{
  g_autoptr (SlwRelease) release = fuzz_release_new ();
  g_autoptr (GArray) patches = g_array_new (FALSE, FALSE, sizeof (SlwSource));
  SlwSource patch = *slw_release_source (release, 0);
  guint32 needs[] = { 1, 0 };
  GByteArray *table = g_byte_array_new ();

  patch.n_needs = G_N_ELEMENTS (needs);
  patch.needs = needs;
  g_array_append_val (patches, patch);
  slw_sources_write (table, release, patches);
  return g_byte_array_free_to_bytes (table);
}
