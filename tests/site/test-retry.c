#include "site/retry.h"

#include "core/error.h"

static gint64
fail_with (SlwRetry *retry, SlwError code, gboolean made_progress)
{
  g_autoptr (GError) error = g_error_new_literal (SLW_ERROR, code, "failed");

  return slw_retry_after (retry, error, made_progress);
}

/* The mirrors that are asked, as digits, if each always fails with its code. */
static void
assert_attempts (const SlwError *codes, guint n_mirrors, const char *expected, SlwError reported)
{
  g_autoptr (GString) asked = g_string_new (NULL);
  SlwRetry retry = { .n_mirrors = n_mirrors };

  do
    g_string_append_printf (asked, "%u", retry.mirror);
  while (fail_with (&retry, codes[retry.mirror], FALSE) >= 0);

  g_assert_cmpstr (asked->str, ==, expected);
  g_assert_error (retry.error, SLW_ERROR, (int) reported);
  slw_retry_clear (&retry);
}

static void
test_order (void)
{
  assert_attempts ((SlwError[]){ SLW_ERROR_NETWORK }, 1, "00000", SLW_ERROR_NETWORK);
  assert_attempts ((SlwError[]){ SLW_ERROR_CORRUPT }, 1, "00000", SLW_ERROR_CORRUPT);
  assert_attempts ((SlwError[]){ SLW_ERROR_TLS }, 1, "0", SLW_ERROR_TLS);
  assert_attempts ((SlwError[]){ SLW_ERROR_SERVER, SLW_ERROR_NETWORK }, 2, "0101010",
                   SLW_ERROR_SERVER);
  assert_attempts ((SlwError[]){ SLW_ERROR_NETWORK, SLW_ERROR_NOT_FOUND }, 2, "0110110",
                   SLW_ERROR_NOT_FOUND);
  assert_attempts ((SlwError[]){ SLW_ERROR_TLS, SLW_ERROR_NETWORK }, 2, "01111111", SLW_ERROR_TLS);
}

static void
test_back_off (void)
{
  SlwRetry retry = { .n_mirrors = 1 };
  gint64 last = -1;
  gint64 sum = 0;

  for (guint i = 0; i < SLW_RETRIES; i++)
    {
      gint64 delay = fail_with (&retry, SLW_ERROR_NETWORK, FALSE);

      g_assert_cmpint (delay, >, last);
      sum += last = delay;
    }
  g_assert_cmpint (sum, <, 4 * G_TIME_SPAN_SECOND);

  /* Progress earns the retries back. */
  g_assert_cmpint (fail_with (&retry, SLW_ERROR_NETWORK, TRUE), ==, 0);
  for (guint i = 0; i < SLW_RETRIES; i++)
    g_assert_cmpint (fail_with (&retry, SLW_ERROR_NETWORK, FALSE), >=, 0);
  g_assert_cmpint (fail_with (&retry, SLW_ERROR_NETWORK, FALSE), ==, -1);
  slw_retry_clear (&retry);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/retry/order", test_order);
  g_test_add_func ("/retry/back-off", test_back_off);
  return g_test_run ();
}
