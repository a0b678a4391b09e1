#include "core/error.h"
#include "core/game.h"
#include "core/keyfile.h"

#define HEAD "[Game]\nId=starfall\nFeed=https://cdn.example.com/feed.json\n"
#define KEY "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
#define STRV(...) ((const char *const[]){ __VA_ARGS__, NULL })

static SlwGame *
try_parse (const char *text, GError **error)
{
  g_autoptr (GBytes) content = g_bytes_new (text, strlen (text));

  return slw_game_parse (content, "/studio", error);
}

static SlwGame *
parse (const char *text)
{
  g_autoptr (GError) error = NULL;
  SlwGame *game = try_parse (text, &error);

  g_assert_no_error (error);
  return game;
}

static void
test_spellings (void)
{
  static const char *const texts[] = {
    HEAD "Exec='bin/my game' -f\nKeep=saves/a.ini;*.cfg\nAllowInsecure=true\nPublicKeys=" KEY "\n",
    "\uFEFF[Game]\r\nId=starfall\r\nFeed=https://cdn.example.com/feed.json\r\n"
    "Exec=\"bin/my game\" -f\r\nKeep=saves/a.ini;*.cfg;\r\nAllowInsecure=True\r\nPublicKeys=" KEY
    ";",
    "; a comment\n\n  [Game]  \n  Id = starfall ; the id  \nFeed = \"HTTPS://cdn.example.com/feed.json\"\t\n"
    "# another\nExec = ./bin/my\\ game  -f \nKeep = saves\\a.ini ; *.cfg ;; # ours \nAllowInsecure = yes\n"
    "PublicKeys = " KEY " \nChannel=\n",
    HEAD "Exec='bin/my game' -f\nKeep=saves/a.ini, *.cfg\nAllowInsecure=1\nPublicKeys=" KEY ",\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (SlwGame) game = parse (texts[i]);
      g_autofree char *program = slw_rules_dup_program (game->rules);

      g_assert_cmpstr (game->id, ==, "starfall");
      g_assert_cmpstr (game->name, ==, "starfall");
      g_assert_cmpstr (game->feed, ==, "https://cdn.example.com/feed.json");
      g_assert_cmpstr (program, ==, "bin/my game");
      g_assert_cmpstrv (game->rules->exec + 1, STRV ("-f"));
      g_assert_true (slw_globs_match (game->rules->keep, "saves/a.ini"));
      g_assert_true (slw_globs_match (game->rules->keep, "user.cfg"));
      g_assert_false (slw_globs_match (game->rules->keep, "data.pak"));
      g_assert_cmpstrv (game->public_keys, STRV (KEY));
      g_assert_true (game->allow_insecure);
      g_assert_null (game->channel);
      g_assert_null (game->warnings[0]);
    }
}

static void
test_paths (void)
{
  g_autoptr (SlwGame) game = parse ("[Game]\nId=a\nFeed=../my site/feed.json\n"
                                    "Mirrors=https://b.example.com/星 1/f.json;/mnt/f.json\n"
                                    "InstallDir=${XDG_CONFIG_HOME}/unity3d/A$/B/\nBundled=content\n"
                                    "Banner=~/b.png\nGameLog=logs\\game.log\n");
  g_autofree char *dir = g_build_filename (g_get_user_config_dir (), "unity3d/A$/B", NULL);
  g_autofree char *banner = g_build_filename (g_get_home_dir (), "b.png", NULL);

  g_assert_cmpstr (game->feed, ==, "file:///my%20site/feed.json");
  g_assert_cmpstrv (game->mirrors,
                    STRV ("https://b.example.com/%E6%98%9F%201/f.json", "file:///mnt/f.json"));
  g_assert_cmpstr (game->install_dir, ==, dir);
  g_assert_cmpstr (game->bundled, ==, "/studio/content");
  g_assert_cmpstr (game->banner, ==, banner);
  g_assert_cmpstr (game->game_log, ==, "logs/game.log");

  g_assert_true (slw_game_set_feed (game, "/srv/a#b", NULL));
  g_assert_cmpstr (game->feed, ==, "file:///srv/a%23b");
  g_assert_null (game->mirrors[0]);
}

static void
test_translated_names (void)
{
  g_setenv ("LANGUAGE", "zh_CN", TRUE);
  g_autoptr (SlwGame) game = parse (HEAD "Name=Starfall\nName[zh_CN]=星落\nName[de]=Sternfall\n");
  g_unsetenv ("LANGUAGE");

  g_assert_cmpstr (game->name, ==, "星落");
  g_assert_null (game->warnings[0]);
}

static void
test_unknown_keys (void)
{
  g_autoptr (SlwGame) game =
      parse (HEAD "keep=a\n[Component hd]\nPaths=hd\nSize=1\n[Extras]\nA=1\n");

  g_assert_cmpuint (g_strv_length (game->warnings), ==, 3);
  g_assert_nonnull (strstr (game->warnings[0], "“keep”"));
  g_assert_nonnull (strstr (game->warnings[1], "“Size” in [Component hd]"));
  g_assert_nonnull (strstr (game->warnings[2], "[Extras]"));
}

static void
test_refusals (void)
{
  g_autofree char *huge = g_strnfill (SLW_MAX_KEYFILE_SIZE + 1, '\n');
  const char *const cases[][2] = {
    { "", "Id is missing" },
    { "[Game]\nId=a\n", "Feed is missing" },
    { "[Game]\nId=../a\nFeed=f\n", "“../a” cannot be an id" },
    { "[Game]\nId=a\nFeed=ftp://example.com/f?secret\n", "“ftp://example.com/f”" },
    { HEAD "Name=Caf\xe9\n", "Line 4 is not UTF-8" },
    { HEAD "just words\n", "just words" },
    { HEAD "Exec='bin/game\n", "Exec" },
    { HEAD "AllowInsecure=maybe\n", "“maybe”" },
    { HEAD "PublicKeys=" KEY ";" KEY "," KEY "\n", "Key 2" },
    { HEAD "InstallDir=$APPDATA/a\n", "$APPDATA" },
    { HEAD "InstallDir=C:\\Games\n", "drive letter" },
    { HEAD "[Component hd]\nName=HD\n", "no Paths" },
    { HEAD "[Component hd]\nPaths=hd\nRequires=base\n", "requires “base”" },
    { huge, "at most" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (try_parse (cases[i][0], &error));
      g_assert_error (error, SLW_ERROR, SLW_ERROR_GAME_FILE);
      if (!strstr (error->message, cases[i][1]))
        g_test_fail_printf ("“%s” lacks “%s”", error->message, cases[i][1]);
    }
}

static void
test_components (void)
{
  g_autoptr (SlwGame) game = parse (HEAD "[Component en]\nPaths=voice/en;shared\nDefault=true\n"
                                         "[Component hd]\nPaths=hd\nRequires=4k\n"
                                         "[Component 4k]\nPaths=4k;shared\nRequires=hd;\n");
  g_auto (GStrv) defaults = slw_rules_select (game->rules, NULL);
  g_auto (GStrv) cycle = slw_rules_select (game->rules, STRV ("4k", "gone"));
  const char *const *selected = (const char *const *) cycle;

  g_assert_cmpstrv (defaults, STRV ("en"));
  g_assert_cmpstrv (cycle, STRV ("hd", "4k"));
  g_assert_true (slw_rules_wants (game->rules, selected, "core.pak"));
  g_assert_true (slw_rules_wants (game->rules, selected, "shared/a"));
  g_assert_false (slw_rules_wants (game->rules, selected, "voice/en/a"));
}

static void
test_recorded_rules (void)
{
  g_autoptr (SlwGame) studio = parse (HEAD "Keep=a.cfg\n[Component hd]\nName=HD\nPaths=hd\n");
  g_autoptr (SlwGame) player = parse (HEAD "Exec=/app/game\nKeep=b.cfg\n");
  g_autoptr (SlwRelease) release = slw_release_new ();

  release->rules = studio->rules->text;
  g_assert_null (strstr (release->rules, "Feed"));

  g_autoptr (SlwRules) rules = slw_rules_for_release (release, player->rules, NULL);
  g_assert_cmpstrv (rules->exec, STRV ("/app/game"));
  g_assert_true (slw_globs_match (rules->keep, "a.cfg"));
  g_assert_false (slw_globs_match (rules->keep, "b.cfg"));
  g_assert_cmpstr (slw_rules_find_component (rules, "hd")->name, ==, "HD");
}

static void
test_feed_alone (void)
{
  g_autoptr (SlwGame) first = slw_game_new_for_feed ("https://example.com/a/files.txt?t=1", NULL);
  g_autoptr (SlwGame) again = slw_game_new_for_feed ("https://example.com/a/files.txt?t=2", NULL);
  g_autoptr (SlwGame) other = slw_game_new_for_feed ("https://example.com/b/files.txt", NULL);

  g_assert_false (first->has_file);
  g_assert_true (slw_rules_check_id (first->id, NULL));
  g_assert_cmpstr (first->id, ==, again->id);
  g_assert_cmpstr (first->id, !=, other->id);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/game/spellings", test_spellings);
  g_test_add_func ("/game/paths", test_paths);
  g_test_add_func ("/game/translated-names", test_translated_names);
  g_test_add_func ("/game/unknown-keys", test_unknown_keys);
  g_test_add_func ("/game/refusals", test_refusals);
  g_test_add_func ("/game/components", test_components);
  g_test_add_func ("/game/recorded-rules", test_recorded_rules);
  g_test_add_func ("/game/feed-alone", test_feed_alone);
  return g_test_run ();
}
