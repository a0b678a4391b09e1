#include "core/error.h"
#include "feed/json.h"

static JsonObject *
parse (const char *text, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return slw_json_parse_object (bytes, error);
}

static void
assert_refused (const char *text, SlwError code, const char *part)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (parse (text, &error));
  g_assert_error (error, SLW_ERROR, (int) code);
  if (!strstr (error->message, part))
    g_test_fail_printf ("“%s” lacks “%s”", error->message, part);
}

static void
test_malformed (void)
{
  static const char *const cases[][2] = {
    { "", "cut short" },
    { "{\"a\":[1,\n2", "cut short at line 2" },
    { "[]", "Line 1" },
    { "{}\n{}", "Line 2" },
    { "{\n\"a\":1,\n\"b\" 2}", "Line 3" },
    { "{\"a\":/* \" */1}", "Line 1" },
    { "{'a':1}", "Line 1" },
    { "{\"a\":\"\\u0000\"}", "escape" },
    { "{\"a\":\"\\ud800\\u0041\"}", "escape" },
    { "{\"a\":\"\\udc00\"}", "escape" },
    { "{\"a\":\"Art\\ui\"}", "escape" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused (cases[i][0], SLW_ERROR_FEED_INVALID, cases[i][1]);
}

static void
test_limits (void)
{
  g_autofree char *brackets = g_strnfill (200000, '[');
  g_autofree char *deep = g_strconcat ("{\"a\":", brackets, NULL);
  g_autoptr (GString) wide = g_string_new ("{\"a\":[");

  for (guint i = 0; i < SLW_JSON_MAX_VALUES; i++)
    g_string_append (wide, "0,");
  assert_refused (deep, SLW_ERROR_TOO_LARGE, "nested");
  assert_refused (g_string_append (wide, "0]}")->str, SLW_ERROR_TOO_LARGE, "values");
}

static void
test_members (void)
{
  g_autoptr (JsonObject) object = parse (
      "\uFEFF{\"s\":\"\\ud83d\\ude00[\",\"n\":7,\"minus\":-1,\"real\":1.5,\"null\":null,\"list\":[]}",
      NULL);
  guint64 value = 0;

  g_assert_cmpstr (slw_json_get_string (object, "s", NULL), ==, "😀[");
  g_assert_nonnull (slw_json_get_array (object, "list", NULL));
  g_assert_true (slw_json_get_uint (object, "n", 7, &value, NULL));
  g_assert_cmpuint (value, ==, 7);

  g_assert_false (slw_json_get_uint (object, "n", 6, &value, NULL));
  g_assert_false (slw_json_get_uint (object, "minus", G_MAXUINT64, &value, NULL));
  g_assert_false (slw_json_get_uint (object, "real", 9, &value, NULL));
  g_assert_null (slw_json_get_string (object, "n", NULL));
  g_assert_null (slw_json_get_string (object, "null", NULL));
  g_assert_null (slw_json_get_object (object, "list", NULL));
  g_assert_null (slw_json_get_array (object, "absent", NULL));
}

static gboolean
log_row (JsonObject *row, guint line, gpointer log, GError **error)
{
  g_string_append_printf (log, "%s@%u ", slw_json_get_string (row, "n", NULL), line);
  return TRUE;
}

static void
test_rows (void)
{
  static const char text[] =
      "{\"x\":{\"rows\":[1]},\"Rows\":[\n{\"n\":\"a,]\"},\n\n{\"n\":\"b\",\n\"m\":[{}]}],\"v\":2}";
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (slw_json_has_list (bytes, "rows"));
  g_assert_false (slw_json_has_list (bytes, "m"));
  g_assert_null (slw_json_parse_rows (bytes, "rows", 1, log_row, log, &error));
  g_assert_error (error, SLW_ERROR, SLW_ERROR_TOO_LARGE);

  g_autoptr (JsonObject) rest = slw_json_parse_rows (bytes, "rows", 2, log_row, log, NULL);
  g_assert_cmpstr (log->str, ==, "a,]@2 b@4 ");
  g_assert_cmpint (json_object_get_int_member (rest, "v"), ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/malformed", test_malformed);
  g_test_add_func ("/json/limits", test_limits);
  g_test_add_func ("/json/members", test_members);
  g_test_add_func ("/json/rows", test_rows);
  return g_test_run ();
}
