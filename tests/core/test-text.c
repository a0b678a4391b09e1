#include "core/text.h"

static void
test_printable (void)
{
  g_autofree char *text =
      slw_text_printable ("a\033[2Jb\r\n\t星\302\233\377\342\200\256c\342\200\254");

  g_assert_cmpstr (text, ==, "a\\x1b[2Jb\n\t星\\x9b\357\277\275\\u202ec\\u202c");
}

static void
test_redact_urls (void)
{
  g_autofree char *text = slw_text_redact_urls (
      "“https://user:p@ss@cdn.example/a/feed.json?token=1#x” and http://b.example/@me? no");

  g_assert_cmpstr (text, ==, "“https://cdn.example/a/feed.json” and http://b.example/@me no");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text/printable", test_printable);
  g_test_add_func ("/text/redact-urls", test_redact_urls);
  return g_test_run ();
}
