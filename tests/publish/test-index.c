#include "core/error.h"
#include "feed/native/index.h"

static const SlwDigest id = { .kind = SLW_DIGEST_SHA256, .bytes = { 1 } };

static SlwRelease *
finish (SlwRelease *release)
{
  g_assert_true (slw_release_seal (release, NULL));
  release->index = slw_index_write (release);
  return release;
}

/* Files of ten bytes, in frames of a hundred. The file @odd differs from every other release's. */
static SlwRelease *
make_native (guint n_files, guint odd)
{
  SlwRelease *release = slw_release_new ();

  release->chunker = slw_chunker_default ();
  for (guint i = 0; i < n_files; i++)
    {
      g_autofree char *path = g_strdup_printf ("data/%06u%s", i, i == odd ? "-odd" : "");
      SlwDigest digest = slw_digest_compute (SLW_DIGEST_SHA256, path, strlen (path));
      SlwSource frame = { .address = "packs/a",
                          .encoding = SLW_ENCODING_ZSTD,
                          .offset = (guint64) 5 * i,
                          .length = 500,
                          .decoded_size = 1000 };
      SlwSource *last;

      if (i % 100 == 0)
        {
          frame.yields = g_new (SlwYield, 100);
          g_array_append_val (release->sources, frame);
        }
      last = slw_release_source (release, i / 100);
      slw_release_add_file (release, path, SLW_FILE_REGULAR, NULL);
      last->yields[last->n_yields++] =
          (SlwYield){ slw_release_add_piece (release, 10, &digest), i % 100 * 10 };
    }
  return finish (release);
}

static SlwRelease *
make_plain (void)
{
  SlwRelease *release = slw_release_new ();
  SlwNote notes[] = { { "2", "Fixes" }, { NULL, "" } };
  SlwDigest digests[] = {
    { 0 },
    slw_digest_for_tag ("a", "1"),
    slw_digest_compute (SLW_DIGEST_MD5, "", 0),
    slw_digest_compute (SLW_DIGEST_SHA1, "", 0),
  };

  release->version = "2";
  release->published = G_MAXINT64;
  release->rules = "[Game]\n";
  release->modeless = TRUE;
  release->game_version = "";
  release->manifest_name = "version.txt";
  release->manifest = g_bytes_new_static ("a\0b", 3);
  g_array_append_vals (release->notes, notes, G_N_ELEMENTS (notes));

  slw_release_add_raw_file (release, "a", SLW_SIZE_UNKNOWN, &digests[0], "a")->estimate = 77;
  slw_release_add_raw_file (release, "b", 0, &digests[1], "b");
  slw_release_add_raw_file (release, "c", G_GUINT64_CONSTANT (5000000000), &digests[2], "b");
  slw_release_add_raw_file (release, "星", 3, &digests[3], "https://example.com/x");
  slw_release_add_file (release, "link", SLW_FILE_LINK, "a");
  slw_release_add_file (release, "mods", SLW_FILE_FOLDER, NULL);
  slw_release_add_file (release, "run", SLW_FILE_EXECUTABLE, NULL);
  return finish (release);
}

static void
assert_same_source (const SlwSource *a, const SlwSource *b)
{
  g_assert_cmpstr (a->address, ==, b->address);
  g_assert_true (a->encoding == b->encoding && a->offset == b->offset && a->length == b->length
                 && a->estimate == b->estimate && a->decoded_size == b->decoded_size);
  g_assert_cmpmem (a->yields, a->n_yields * sizeof (SlwYield), b->yields,
                   b->n_yields * sizeof (SlwYield));
  g_assert_cmpmem (a->needs, a->n_needs * sizeof (guint32), b->needs,
                   b->n_needs * sizeof (guint32));
}

static void
assert_same_content (const SlwRelease *a, const SlwRelease *b)
{
  g_autoptr (GBytes) again = slw_index_write (b);

  g_assert_true (g_bytes_equal (a->index, again));
  for (guint i = 0; i < a->files->len; i++)
    {
      g_assert_cmpstr (slw_release_file (a, i)->path, ==, slw_release_file (b, i)->path);
      g_assert_cmpstr (slw_release_file (a, i)->target, ==, slw_release_file (b, i)->target);
      g_assert_cmpuint (slw_release_file (a, i)->type, ==, slw_release_file (b, i)->type);
      g_assert_cmpuint (slw_release_file (a, i)->size, ==, slw_release_file (b, i)->size);
    }
  for (guint i = 0; i < a->pieces->len; i++)
    g_assert_true (
        slw_digest_equal (&slw_release_piece (a, i)->digest, &slw_release_piece (b, i)->digest));
  for (guint i = 0; i < a->sources->len; i++)
    assert_same_source (slw_release_source (a, i), slw_release_source (b, i));
}

static void
test_every_field (void)
{
  g_autoptr (SlwRelease) written = make_plain ();
  g_autoptr (GBytes) object = slw_index_write_object (written);
  g_autoptr (SlwRelease) read = slw_index_read_object (object, &id, NULL);

  assert_same_content (written, read);
  g_assert_true (slw_digest_equal (&read->id, &id));
  g_assert_cmpstr (read->version, ==, "2");
  g_assert_cmpuint (read->published, ==, G_MAXINT64);
  g_assert_cmpstr (read->rules, ==, "[Game]\n");
  g_assert_true (read->modeless);
  g_assert_cmpstr (read->game_version, ==, "");
  g_assert_cmpstr (read->manifest_name, ==, "version.txt");
  g_assert_true (g_bytes_equal (read->manifest, written->manifest));
  g_assert_cmpuint (read->notes->len, ==, 2);
  g_assert_cmpstr (g_array_index (read->notes, SlwNote, 0).text, ==, "Fixes");
  g_assert_null (g_array_index (read->notes, SlwNote, 1).version);
}

static void
test_patch (void)
{
  g_autoptr (SlwRelease) old = make_native (20000, 5);
  g_autoptr (SlwRelease) written = make_native (20000, 12345);
  g_autoptr (SlwRelease) other = make_native (20000, 6);
  g_autoptr (GArray) patches = g_array_new (FALSE, FALSE, sizeof (SlwSource));
  SlwSource frame = {
    .address = "packs/b",
    .encoding = SLW_ENCODING_ZSTD,
    .length = 9,
    .decoded_size = 10,
    .n_yields = 1,
    .yields = (SlwYield[]){ { 12345, 0 } },
    .n_needs = 5,
    .needs = (guint32[]){ 7, 8, 9, 2, 19999 },
  };
  g_autoptr (GBytes) object =
      slw_index_write_patch (written, old, g_array_append_val (patches, frame));
  g_autoptr (SlwRelease) read = slw_index_read_patch (object, old, &id, NULL);
  g_auto (GStrv) packs = slw_index_list_patch_packs (object, NULL);

  g_assert_cmpuint (g_bytes_get_size (object), <, 1000);
  assert_same_content (written, read);
  assert_same_source (&frame, &g_array_index (read->patches, SlwSource, 0));
  g_assert_true (read->base == old);
  g_assert_cmpstrv (packs, ((const char *[]){ "packs/b", NULL }));
  g_assert_null (slw_index_read_patch (object, other, &id, NULL));
}

static void
assert_refused (const void *bytes, gsize size, SlwError code)
{
  g_autoptr (GBytes) index = g_bytes_new (bytes, size);
  g_autoptr (GError) error = NULL;

  g_assert_null (slw_index_read (index, &id, &error));
  g_assert_error (error, SLW_ERROR, (int) code);
}

static void
test_refusals (void)
{
  g_autoptr (SlwRelease) release = make_plain ();

  for (gsize size = 0; size < g_bytes_get_size (release->index); size++)
    assert_refused (g_bytes_get_data (release->index, NULL), size, SLW_ERROR_FEED_INVALID);
  assert_refused ("SLWI\2", 5, SLW_ERROR_TOO_NEW);
}

static void
test_unusable_chunker (void)
{
  g_autoptr (SlwRelease) release = make_plain ();
  g_autoptr (GBytes) index = NULL;

  release->chunker = (SlwChunker){ 1, 2, 3 };
  index = slw_index_write (release);
  assert_refused (g_bytes_get_data (index, NULL), g_bytes_get_size (index), SLW_ERROR_FEED_INVALID);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/index/every-field", test_every_field);
  g_test_add_func ("/index/patch", test_patch);
  g_test_add_func ("/index/refusals", test_refusals);
  g_test_add_func ("/index/unusable-chunker", test_unusable_chunker);
  return g_test_run ();
}
