#include "core/game.h"
#include "fuzz.h"

gboolean
fuzz_parse (GBytes *input)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwGame) game = slw_game_parse (input, "/studio", &error);

  if (!fuzz_check_result (game, error))
    return FALSE;

  /* What publish records must mean the same to the player. */
  SlwRelease release = { .rules = game->rules->text };
  g_autoptr (SlwRules) recorded = slw_rules_for_release (&release, game->rules, &error);
  g_assert_no_error (error);

  g_auto (GStrv) selected = slw_rules_select (game->rules, NULL);
  g_auto (GStrv) selected_again = slw_rules_select (recorded, NULL);
  g_assert_cmpstrv (selected, selected_again);
  g_assert_cmpstrv (game->rules->exec, recorded->exec);
  g_assert_cmpint (slw_rules_wants (game->rules, (const char *const *) selected, "hd/a"), ==,
                   slw_rules_wants (recorded, (const char *const *) selected, "hd/a"));
  return TRUE;
}

GBytes *
fuzz_dup_sample (void)
{
  return NULL;
}
