#include "site/window.h"

static guint64
window_after (gsize bytes_a_second, gboolean throttled)
{
  SlwWindow window = { 0 };

  for (gint64 tick = 1; tick <= 2000; tick++)
    slw_window_count (&window, bytes_a_second / 100, tick * G_TIME_SPAN_SECOND / 100);
  return slw_window_get_bytes (&window, throttled);
}

static void
test_bytes (void)
{
  g_assert_cmpuint (window_after (100000, TRUE), <, 500000);
  g_assert_cmpuint (window_after (100000, FALSE), <, window_after (2000000, FALSE));
  g_assert_cmpuint (window_after (1000000000, FALSE), <, 16000000);
}

static void
test_requests (void)
{
  SlwWindow window = { 0 };

  g_assert_cmpuint (slw_window_get_requests (&window, 16), ==, 16);
  slw_window_note_busy (&window, 16);
  g_assert_cmpuint (slw_window_get_requests (&window, 16), ==, 8);
  slw_window_note_busy (&window, 1);
  g_assert_cmpuint (slw_window_get_requests (&window, 16), ==, 1);
  for (guint i = 0; i < 200; i++)
    slw_window_note_success (&window);
  g_assert_cmpuint (slw_window_get_requests (&window, 16), ==, 16);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/window/bytes", test_bytes);
  g_test_add_func ("/window/requests", test_requests);
  return g_test_run ();
}
