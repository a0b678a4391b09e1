#include "net/address.h"

#include "core/error.h"

static GUri *
parse (const char *text)
{
  GUri *uri = slw_address_parse (text, NULL);

  g_assert_nonnull (uri);
  return uri;
}

/* @expected is NULL for a refusal. */
static void
assert_address (GUri *found, const GError *error, const char *expected)
{
  g_autofree char *text = found != NULL ? g_uri_to_string (found) : NULL;

  g_assert_cmpstr (text, ==, expected);
  if (expected == NULL)
    g_assert_error (error, SLW_ERROR, SLW_ERROR_INSECURE);
}

static void
test_protected (void)
{
  static const struct
  {
    const char *address;
    gboolean is_protected;
  } cases[] = {
    { "https://cdn.example/a", TRUE },
    { "file:///srv/a", TRUE },
    { "http://127.0.0.1:8080/a", TRUE },
    { "http://127.8.9.1/a", TRUE },
    { "http://[::1]/a", TRUE },
    { "HTTP://LocalHost/a", TRUE },
    { "http://cdn.example/a", FALSE },
    { "http://192.168.1.2/a", FALSE },
    { "http://127.0.0.1.example/", FALSE },
    { "http://localhost@cdn.example/", FALSE },
    { "http://localhost.example/", FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GUri) uri = parse (cases[i].address);

      g_assert_cmpint (slw_address_check_protected (uri, NULL), ==, cases[i].is_protected);
    }
}

static void
test_resolve (void)
{
  static const char *const cases[][3] = {
    { "https://h/g/feed.json", "packs/a%2Bb%20c", "https://h/g/packs/a%2Bb%20c" },
    { "https://u:p@h/g/f?t=1", "a", "https://u:p@h/g/a?t=1" },
    { "https://u:p@h/g/f?t=1", "https://H:443/a", "https://u:p@H/a?t=1" },
    { "https://u:p@h/g/f?t=1", "a?own", "https://u:p@h/g/a?own" },
    { "https://u:p@h/g/f?t=1", "https://other/a", "https://other/a" },
    { "https://u:p@h/g/f?t=1", "//other/a", "https://other/a" },
    { "https://u:p@h/g/f?t=1", "http://h/a", "http://h/a" },
    { "https://h/f", "file:///srv/a", NULL },
    { "https://h/f", "FILE:/srv/a", NULL },
    { "https://h/f", "ftp://h/a", NULL },
    { "file:///srv/f", "a", "file:///srv/a" },
    { "file:///srv/f", "https://h/a", "https://h/a" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GUri) feed = parse (cases[i][0]);
      g_autoptr (GUri) found = slw_address_resolve (feed, cases[i][1], &error);

      assert_address (found, error, cases[i][2]);
    }
}

static void
test_follow (void)
{
  /* A location, and where it leads for signed and for unsigned content. */
  static const char *const cases[][3] = {
    { "/b", "https://u:p@h/b", "https://u:p@h/b" },
    { "https://other/b", "https://other/b", "https://other/b" },
    { "http://h/b", "http://h/b", NULL },
    { "file:///srv/b", NULL, NULL },
  };
  g_autoptr (GUri) from = parse ("https://u:p@h/a?t=1");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (int needs_protection = 0; needs_protection < 2; needs_protection++)
      {
        g_autoptr (GError) error = NULL;
        g_autoptr (GUri) found = slw_address_follow (from, cases[i][0], needs_protection, &error);

        assert_address (found, error, cases[i][1 + needs_protection]);
      }
}

static void
test_describe (void)
{
  g_autoptr (GUri) uri = parse ("https://u:p@h:8443/a?t=1#f");
  g_autofree char *shown = slw_address_describe (uri);

  g_assert_cmpstr (shown, ==, "https://h:8443/a");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/address/protected", test_protected);
  g_test_add_func ("/address/resolve", test_resolve);
  g_test_add_func ("/address/follow", test_follow);
  g_test_add_func ("/address/describe", test_describe);
  return g_test_run ();
}
