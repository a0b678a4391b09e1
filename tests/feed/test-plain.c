#include "core/error.h"
#include "feed/plain/plain.h"

#define A "0cc175b9c0f1b6a831c399e269772661"
#define A_UPPER "0CC175B9C0F1B6A831C399E269772661"
#define A_DASHED "0C-C1-75-B9-C0-F1-B6-A8-31-C3-99-E2-69-77-26-61"
#define A_INTEGERS "[12,193,117,185,192,241,182,168,49,195,153,226,105,119,38,97]"
#define B "92eb5ffee6ae2fec3ad71c777531578f"
#define SHA1 "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"

#define FILES(name, url, more) "<Files Name='" name "' Url='" url "' Md5='" A "' " more "/>\n"
#define GAME(version, sets) "<GameVersion Version='" version "'>" sets "</GameVersion>\n"
#define SET(more, files) "<Patches " more ">" files "</Patches>"

/* "path digest [size] address;" for each file, or "code: message". */
static char *
describe (const char *text, const char *platform, const char *game_version)
{
  g_autoptr (GBytes) manifest = g_bytes_new (text, strlen (text));
  g_autoptr (GError) error = NULL;
  SlwPlainContext context = { "manifest", platform, game_version };
  g_autoptr (SlwRelease) release = slw_plain_read (manifest, &context, &error);

  if (!release)
    return g_strdup_printf ("%s: %s", slw_error_name (error), error->message);

  GString *out = g_string_new (NULL);
  if (release->version)
    g_string_append_printf (out, "v%s;", release->version);
  for (guint i = 0; i < release->sources->len; i++)
    {
      const SlwSource *source = slw_release_source (release, i);
      const SlwFile *file = slw_release_file (release, source->yields[0].piece);
      const SlwDigest *digest = &slw_release_piece (release, file->first_piece)->digest;
      g_autofree char *hex = slw_digest_to_hex (digest);

      g_string_append_printf (out, "%s %s ", file->path,
                              slw_digest_is_checkable (digest) ? hex
                              : digest->kind == SLW_DIGEST_TAG ? "tag"
                                                               : "none");
      if (slw_source_cost (source) > 0)
        g_string_append_printf (out, "%s%u ", file->size == SLW_SIZE_UNKNOWN ? "~" : "",
                                (guint) slw_source_cost (source));
      g_string_append_printf (out, "%s;", source->address);
    }
  return g_string_free (out, FALSE);
}

/* Each case is a manifest and a pattern for its description. */
static void
check_cases (const char *const cases[][2], gsize count, const char *platform, const char *version)
{
  for (gsize i = 0; i < count; i++)
    {
      g_autofree char *found = describe (cases[i][0], platform, version);

      if (!g_pattern_match_simple (cases[i][1], found))
        g_test_fail_printf ("“%s” gave “%s”, not “%s”", cases[i][0], found, cases[i][1]);
    }
}

static void
test_version_txt (void)
{
  static const char *const cases[][2] = {
    { "d/a," A "\nb," B "\n", "d/a " A " d/a;b " B " b;" },
    { "\uFEFF\r\n  .\\d\\a , " A_UPPER " \r\n\r\n/d/a," A_DASHED, "d/a " A " d/a;" },
    { "a|" A "\rb,c|" B "|\r", "a " A " a;b,c " B " b%2Cc;" },
    { "a, b," A "\n\"c,d\",\"" B "\"\n,\n", "a, b " A " a%2C%20b;c,d " B " c%2Cd;" },
    { "星 #1+%?[.ab," A, "星 #1+%?[.ab " A " %E6%98%9F%20%231%2B%25%3F%5B.ab;" },
    { "a," A ",12\nb,7," SHA1 "\n", "a " A " 12 a;b,7 " SHA1 " b%2C7;" },
    { "{a}," A "\nManifest," B "\n", "{a} " A " %7Ba%7D;" },
    { "a," A "\nb," B "\na," B, "feed-invalid: Line 3 *“a” was listed before*" },
    { "a," A "\n\r\nb,92eb5f\n", "feed-invalid: Line 3 *“92eb5f” is not a digest*" },
    { "a|" A "\nb|broken\n", "feed-invalid: Line 2 *" },
    { "a," A "\nb\n", "feed-invalid: Line 2 *Expected a path*" },
    { "a," A ",big\n", "feed-invalid: Line 1 *“big”*" },
    { "a," A ",99999999999999999999999\n", "feed-invalid: Line 1 *size*" },
    { "a," A ",1000000000001\n", "feed-invalid: Line 1 *size*" },
    { "a," A "\n\xd0\xc7," B, "feed-invalid: Line 2 *not UTF-8*" },
    { "a," A "\nd/../../b," B, "unsafe-path: Line 2 *" },
    { "C:\\a," A, "unsafe-path: Line 1 *drive*" },
    { "a," A "\na/b," B, "unsafe-path: *collides*" },
  };

  check_cases (cases, G_N_ELEMENTS (cases), NULL, NULL);
}

static void
test_tags (void)
{
  static const char *const cases[][2] = {
    { "a,1.0.6\nb,c.ab,7\nd," A, "a tag a;b,c.ab tag b%2Cc.ab;d tag d;" },
    { "a|1.0.6\nb|v2\n", "a tag a;b tag b;" },
    { "a.unity3d|first\n", "a.unity3d tag a.unity3d;" },
    { "a,1.0.6,12\n", "a tag 12 a;" },
    { "a,1219311718519224118216849195153226105119\n", "a tag a;" },
    { "a,1.0.6,note\n", "feed-invalid: Line 1 *“note” follows*" },
    { A ",a\n", "feed-invalid: Line 1 *“a” follows*" },
    { "a,1.0\na,1.1\n", "feed-invalid: Line 2 *" },
  };

  check_cases (cases, G_N_ELEMENTS (cases), NULL, NULL);
}

static void
test_filelist (void)
{
  static const char *const cases[][2] = {
    { "A/x.png|ui.ab\nA/y.png|ui.ab|A/x.png|\nA/z.cs||A/x.png\nA/w.cs|\n", "ui.ab none ui.ab;" },
    { "A/x,1.png | d\\ui\r\nA/x,1.png|d/ui\r\n", "d/ui none d/ui;" },
    { "1.ab|1.ab\n" A "|" A, "1.ab none 1.ab;" A " none " A ";" },
    { "A/x|a.ab\nA/x|b.ab\n", "feed-invalid: Line 2 *“A/x” was listed before*" },
    { "A/x|a.ab\nA/y|b.ab\nA/z\n", "feed-invalid: Line 3 *Expected an asset*" },
    { "A/x|../a.ab\n", "unsafe-path: Line 1 *" },
  };

  check_cases (cases, G_N_ELEMENTS (cases), NULL, NULL);
}

static void
test_json_formats (void)
{
  static const char *const cases[][2] = {
    { "\uFEFF{\"BuildID\":3,\"files\":[{\"name\":\"a\",\"md5\":" A_INTEGERS "},"
      "{\"name\":\"manifest\",\"md5\":\"" B "\"}]}",
      "v3;a " A " a;" },
    { "{\"files\":[{\"name\":\" /a\",\"md5\":\"DMF1ucDxtqgxw5niaXcmYQ==\"},"
      "{\"Name\":\"a\",\"MD5\":\"" A_DASHED "\"}]}",
      "a " A " a;" },
    { "{\"files\":[\n{\"name\":\"a\",\"md5\":[1,2]}]}", "feed-invalid: Line 2 *MD5 of “a”*" },
    { "{\"files\":[\n\n{\"md5\":" A_INTEGERS "}]}", "feed-invalid: Line 3 *“name” is missing*" },
    { "{\"files\":[{}\n{\"name\":\"a\",\"md5\":\"" A "\"}]}", "feed-invalid: Line 2 *" },
    { "{\"files\":[\n7]}", "feed-invalid: *line 2*" },
    { "{\"files\":[],\n\"files\":[]}", "feed-invalid: Line 2 *second list*" },
    { "{\"Platfrom\":\"iOS\",\"Version\":1.1,\"Assets\":[{\"HashName\":\"" A
      "\",\"LocalPath\":\"d\\\\a\"},"
      "{\"HashName\":\"" A "\",\"LocalPath\":\"b\"}]}",
      "v1.1;d/a " A " " A ";b " A " " A ";" },
    { "{\"Assets\":[{\"HashName\":\"" A_UPPER "\",\"LocalPath\":\"a\"}],\"Version\":\"1.4.2\"}",
      "v1.4.2;a " A " " A_UPPER ";" },
    { "{\"Assets\":[{\"HashName\":\"../x\",\"LocalPath\":\"a\"}]}", "feed-invalid: Line 1 *" },
  };

  check_cases (cases, G_N_ELEMENTS (cases), NULL, NULL);
}

static void
test_server_info (void)
{
  static const char *const cases[][2] = {
    { "\n<?xml version='1.0' encoding='utf-16'?><ServerInfo><News><P/></News>" GAME (
          "1", SET ("Version='9'", FILES ("old", "https://h/old", ""))
                   SET ("Version='2'", FILES ("a", "https://h/a", "Size='1.5'"))) "</ServerInfo>",
      "v2;a " A " ~1536 https://h/a;" },
    { "<Pathces><Files Name='d\\a' Url='https://h/d\\a' MD5='" A_UPPER "' Size='0,5'/></Pathces>",
      "d/a " A " ~512 https://h/d/a;" },
    { SET ("", FILES ("星 %20#?+&amp;", "https://[::1]:8/v 1/星 %20#?+&amp;", "")),
      "星 %20#?+& " A " https://[::1]:8/v%201/%E6%98%9F%20%2520%23%3F%2B%26;" },
    { SET ("", FILES ("a b", "https://h/a%20b?t=1+2&amp;u", "")),
      "a b " A " https://h/a%20b?t=1+2&u;" },
    { "<ServerInfo>" GAME ("1", SET ("", FILES ("a", "u", "")) "<Patches/>") "</ServerInfo>", "" },
    { "<ServerInfo>" GAME ("1", "") GAME ("2", "") "</ServerInfo>",
      "no-release: *GameVersion*1, 2*" },
    { SET ("", FILES ("a", "u", "Platform='iOS'") FILES ("b", "u", "Platform='Android'")),
      "no-release: *Platform*iOS, Android*" },
    { "\n<Patches>\n<Files Name='a'/></Patches>", "feed-invalid: Line 3 *needs*" },
    { "<Patches>\n<File/></Patches>", "feed-invalid: Line 2 *<File>*" },
    { "<ServerInfo><Patch>" FILES ("a", "u", "") "</Patch></ServerInfo>",
      "feed-invalid: *<Files>*" },
    { "<Patches>\n" FILES ("a", "u", ""), "feed-invalid: Line 3 *malformed*" },
    { "<!DOCTYPE Patches [<!ENTITY e 'x'>]><Patches Des='&e;'/>", "feed-invalid: *DOCTYPE*" },
  };

  check_cases (cases, G_N_ELEMENTS (cases), NULL, NULL);
}

static void
test_server_info_choice (void)
{
  static const char *const cases[][2] = {
    { "<ServerInfo>" GAME ("1", SET ("", FILES ("old", "u", "")))
          GAME ("2", SET ("", FILES ("a", "u", "Platform='StandaloneLinux64'")
                                  FILES ("b", "u", "Platform='Android'"))) "</ServerInfo>",
      "a " A " u;" },
    { "<ServerInfo>" GAME ("1", SET ("", FILES ("old", "u", ""))) "</ServerInfo>", "" },
  };

  check_cases (cases, G_N_ELEMENTS (cases), "Linux", "2");
}

static void
test_not_manifests (void)
{
  static const char *const cases[][2] = {
    { "", "feed-invalid: *empty*" },
    { "\uFEFF \r\n", "feed-invalid: *empty*" },
    { "{\"files\":[]}", "feed-invalid: *no files*" },
    { "{\"error\":\"denied\"}", "feed-invalid: *no manifest*" },
    { "<?xml version='1.0'?><Error/>", "feed-invalid: *no manifest*" },
    { "Sorry, try again later", "feed-invalid: Line 1 *" },
    { "\n<!DOCTYPE html><title>\xb5\xc7\xc2\xbc</title>", "web-page: *" },
    { "<?xml version='1.0'?>\n<html/>", "web-page: *" },
  };

  check_cases (cases, G_N_ELEMENTS (cases), NULL, NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/plain/version-txt", test_version_txt);
  g_test_add_func ("/plain/tags", test_tags);
  g_test_add_func ("/plain/filelist", test_filelist);
  g_test_add_func ("/plain/json-formats", test_json_formats);
  g_test_add_func ("/plain/server-info", test_server_info);
  g_test_add_func ("/plain/server-info-choice", test_server_info_choice);
  g_test_add_func ("/plain/not-manifests", test_not_manifests);
  return g_test_run ();
}
