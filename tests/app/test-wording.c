/* The formatters, on situations that are written out by hand. */
#include "app/model/advice.h"
#include "app/model/cards.h"
#include "app/model/view.h"
#include "core/error.h"

#include <locale.h>

static SlwGame *
parse_game (const char *more)
{
  char *text =
      g_strconcat ("[Game]\nId=starfall\nName=Starfall\nFeed=/site/version.txt\n", more, NULL);
  g_autoptr (GBytes) content = g_bytes_new_take (text, strlen (text));

  return slw_game_parse (content, "/", NULL);
}

/* Version 1.5 is offered, to a player who has @installed, or nothing. */
static SlwSummary *
offer (SlwSituation *situation, const char *installed)
{
  SlwSummary *summary = slw_summary_new ();

  summary->verdict = installed != NULL ? SLW_VERDICT_UPDATE : SLW_VERDICT_INSTALL;
  summary->version = g_strdup ("1.5");
  summary->installed = installed != NULL;
  summary->installed_version = g_strdup (installed);
  summary->files = 128;
  summary->downloads = TRUE;
  summary->download_bytes = 342600000;
  summary->space_needed = 500000000;
  summary->space_free = 20000000000;

  *situation = (SlwSituation){
    .game = parse_game ("Exec=game\n"),
    .dir = g_strdup ("/games/starfall"),
    .state = SLW_STATE_OFFERED,
    .intent = SLW_INTENT_UPDATE,
  };
  slw_situation_take_summary (situation, summary);
  return summary;
}

/* The bar on one line: the title, the detail, and the buttons from left to right. */
static void
assert_bar (const SlwSituation *situation, const char *expected)
{
  g_auto (SlwView) view = slw_view_describe (situation);
  const char *parts[] = { view.title,      view.detail,          view.files,
                          view.play.label, view.secondary.label, view.primary.label };
  g_autoptr (GString) line = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i] != NULL)
      g_string_append_printf (line, "%s%s", line->len > 0 ? " | " : "", parts[i]);
  g_string_replace (line, "\u00a0", " ", 0);
  g_assert_cmpstr (line->str, ==, expected);
}

#define SPACE "Needs 500.0 MB of disk space · 20.0 GB free"

static void
test_offer (void)
{
  g_auto (SlwSituation) situation = { 0 };
  SlwSummary *summary = offer (&situation, "1.4");

  assert_bar (&situation,
              "Version 1.5 · 128 files · 342.6 MB | " SPACE " | Play 1.4 | Update and Play");

  situation.below_minimum = TRUE;
  summary->estimated = TRUE;
  assert_bar (&situation, "Version 1.5 · 128 files · about 342.6 MB | " SPACE " | Update and Play");

  g_clear_pointer (&summary->version, g_free);
  situation.installed = FALSE;
  summary->files = 1;
  summary->download_bytes = 0;
  assert_bar (&situation, "1 file · size unknown | " SPACE " | Install and Play");
}

static void
test_wifi (void)
{
  g_auto (SlwSituation) situation = { 0 };
  SlwSummary *summary = offer (&situation, NULL);
  g_auto (SlwView) view = slw_view_describe (&situation);

  g_assert_nonnull (strstr (view.wifi_advice, "Wi-Fi"));
  g_assert_false (view.wifi_warning);

  situation.metered = TRUE;
  slw_view_clear (&view);
  view = slw_view_describe (&situation);
  g_assert_nonnull (strstr (view.wifi_advice, "342.6"));
  g_assert_true (view.wifi_warning);
  g_assert_cmpstr (view.primary.action, ==, "launcher.defer");
  g_assert_cmpstr (view.secondary.action, ==, "launcher.accept-metered");

  summary->downloads = FALSE;
  assert_bar (&situation, "Version 1.5 · 128 files | " SPACE " | Install and Play");
}

static void
test_progress (void)
{
  g_auto (SlwSituation) situation = { 0 };

  offer (&situation, "1.4");
  situation.agreed = TRUE;
  situation.state = SLW_STATE_STAGING;
  situation.reading = (SlwReading){
    .sample = { SLW_PHASE_DOWNLOADING, 140500000, 342600000, .files_done = 52, .files_total = 128 },
    .fraction = 0.41,
    .speed = 11800000,
    .seconds_left = 17,
  };
  assert_bar (
      &situation,
      "Downloading | 41% · 140.5 of 342.6 MB · 11.8 MB/s · 17 s left | 52 of 128 files | Play 1.4 | Cancel | Pause");

  situation.state = SLW_STATE_WAITING_FOR_NETWORK;
  assert_bar (
      &situation,
      "Waiting for the network | 140.5 MB of 342.6 MB · Resumes by itself | Play 1.4 | Cancel | Retry Now");

  situation.state = SLW_STATE_COMMITTING;
  situation.reading =
      (SlwReading){ .sample = { .phase = SLW_PHASE_FINISHING, .done = 9, .total = 9 },
                    .fraction = 1 };
  assert_bar (&situation, "Finishing | Play");
}

static void
test_every_state_has_words_and_a_way_on (void)
{
  g_auto (SlwSituation) situation = { 0 };

  offer (&situation, "1.4");
  slw_fail (&situation.error, SLW_ERROR_SERVER, "HTTP 500");
  situation.agreed = TRUE;
  situation.overdue = TRUE;
  for (SlwState state = SLW_STATE_CHECKING; state <= SLW_STATE_FAILED; state++)
    {
      g_auto (SlwView) view = { 0 };
      gboolean allowed = FALSE;

      situation.state = state;
      view = slw_view_describe (&situation);
      for (SlwCommand command = 0; command < SLW_N_COMMANDS; command++)
        if (g_str_equal (view.primary.action, slw_command_get_action (command)))
          allowed = slw_situation_allows (&situation, command);

      g_assert_nonnull (view.title);
      g_assert_true (allowed == (state != SLW_STATE_VERIFYING && state != SLW_STATE_COMMITTING));
      g_assert_true (slw_situation_allows (&situation, SLW_COMMAND_REPAIR));
    }
}

static void
test_every_error_of_a_player_has_advice (void)
{
  g_autoptr (GError) foreign = g_error_new_literal (G_IO_ERROR, 9999, "other");
  const char *vague = slw_advice_for_error (foreign).cause;

  for (int code = SLW_ERROR_GAME_FILE; code <= SLW_ERROR_GAME_CRASHED; code++)
    {
      g_autoptr (GError) error = g_error_new_literal (SLW_ERROR, code, "message");

      g_assert_cmpstr (slw_advice_for_error (error).cause, !=, vague);
      g_assert_true (g_str_has_suffix (slw_advice_for_error (error).next_step, "."));
    }
}

static void
test_failure_card (void)
{
  g_auto (SlwSituation) situation = { 0 };
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GArray) cards = NULL;
  const SlwCard *card;

  offer (&situation, "1.4");
  situation.state = SLW_STATE_FAILED;
  slw_fail (&situation.error, SLW_ERROR_NOT_FOUND, "No https://me:secret@cdn.test/a\nnames");
  for (int i = 0; i < 100; i++)
    g_strv_builder_add (names, "a\033[2Jb");
  situation.failed_files = g_strv_builder_end (names);

  cards = slw_cards_describe (&situation);
  card = &g_array_index (cards, SlwCard, 0);
  g_assert_true (g_str_has_prefix (card->footnote, "Error code: not-found\n"));
  g_assert_true (g_str_has_suffix (card->footnote, "cdn.test/a"));
  g_assert_null (strstr (card->footnote, "secret"));
  g_assert_true (g_str_has_suffix (card->listing, "\nand 60 more files"));
  g_assert_null (strchr (card->listing, '\033'));
}

static void
test_folder_card (void)
{
  g_auto (SlwSituation) situation = { 0 };
  g_autoptr (GArray) cards = NULL;
  g_autoptr (GArray) fixed = NULL;

  offer (&situation, NULL)->space_free = 100000000;
  cards = slw_cards_describe (&situation);
  g_assert_cmpuint (cards->len, ==, 2);
  g_assert_nonnull (strstr (g_array_index (cards, SlwCard, 0).body, "400.0"));
  g_assert_cmpstr (g_array_index (cards, SlwCard, 1).action, ==, "win.choose-folder");

  slw_game_unref (situation.game);
  situation.game = parse_game ("Exec=/app/bin/game\nInstallDir=/content\n");
  fixed = slw_cards_describe (&situation);
  g_assert_null (g_array_index (fixed, SlwCard, 1).action);
}

static void
test_note (void)
{
  char text[] = "\r\nStorms - at last\r\n- one\r\n  * two\r\n";
  g_autofree char *shown = slw_note_describe (&(SlwSummaryNote){ .text = text });

  g_assert_cmpstr (shown, ==, "Storms - at last\n• one\n  • two");
}

int
main (int argc, char **argv)
{
  setlocale (LC_CTYPE, "C.UTF-8");
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/wording/offer", test_offer);
  g_test_add_func ("/wording/wifi", test_wifi);
  g_test_add_func ("/wording/progress", test_progress);
  g_test_add_func ("/wording/every-state", test_every_state_has_words_and_a_way_on);
  g_test_add_func ("/wording/every-error", test_every_error_of_a_player_has_advice);
  g_test_add_func ("/wording/failure-card", test_failure_card);
  g_test_add_func ("/wording/folder-card", test_folder_card);
  g_test_add_func ("/wording/note", test_note);
  return g_test_run ();
}
