#include "core/digest.h"

#include <string.h>

static void
assert_hex (const SlwDigest *digest, const char *expected)
{
  g_autofree char *hex = slw_digest_to_hex (digest);

  g_assert_cmpstr (hex, ==, expected);
}

static void
test_agrees_with_glib (void)
{
  static const struct
  {
    SlwDigestKind kind;
    GChecksumType type;
  } kinds[] = {
    { SLW_DIGEST_MD5, G_CHECKSUM_MD5 },
    { SLW_DIGEST_SHA1, G_CHECKSUM_SHA1 },
    { SLW_DIGEST_SHA256, G_CHECKSUM_SHA256 },
  };
  g_autofree char *text = g_strnfill (100000, 'x');

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autofree char *expected = g_compute_checksum_for_string (kinds[i].type, text, -1);
      g_autoptr (SlwHasher) hasher = slw_hasher_new (kinds[i].kind);
      SlwDigest whole = slw_digest_compute (kinds[i].kind, text, strlen (text));
      SlwDigest streamed;
      guint64 quick;

      slw_hasher_update (hasher, text, 333);
      slw_hasher_update (hasher, text + 333, strlen (text) - 333);
      streamed = slw_hasher_finish (hasher, &quick);

      assert_hex (&whole, expected);
      g_assert_true (slw_digest_equal (&whole, &streamed));
      g_assert_cmpuint (quick, ==, slw_quick_digest (text, strlen (text)));
    }
}

static void
test_hex (void)
{
  SlwDigest digest;

  g_assert_true (slw_digest_from_hex ("00FF00ff00ff00ff00ff00ff00ff00A1", &digest));
  g_assert_cmpint (digest.kind, ==, SLW_DIGEST_MD5);
  assert_hex (&digest, "00ff00ff00ff00ff00ff00ff00ff00a1");

  g_assert_false (slw_digest_from_hex ("", &digest));
  g_assert_false (slw_digest_from_hex ("00ff00ff00ff00ff00ff00ff00ff00a", &digest));
  g_assert_false (slw_digest_from_hex ("00ff00ff00ff00ff00ff00ff00ff00ag", &digest));
}

static void
test_tags_belong_to_one_file (void)
{
  SlwDigest cube = slw_digest_for_tag ("cube", "1.0");
  SlwDigest again = slw_digest_for_tag ("cube", "1.0");
  SlwDigest sphere = slw_digest_for_tag ("sphere", "1.0");

  g_assert_true (slw_digest_equal (&cube, &again));
  g_assert_false (slw_digest_equal (&cube, &sphere));
  g_assert_false (slw_digest_is_checkable (&cube));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/digest/agrees-with-glib", test_agrees_with_glib);
  g_test_add_func ("/digest/hex", test_hex);
  g_test_add_func ("/digest/tags", test_tags_belong_to_one_file);
  return g_test_run ();
}
