#include "app/model/cards.h"

#include "app/model/advice.h"
#include "core/error.h"
#include "core/text.h"

#include <glib/gi18n-lib.h>

/* A label of thousands of lines would stall the window. */
#define MAX_NAMES 40

static void
clear_card (gpointer data)
{
  SlwCard *card = data;

  g_free (card->heading);
  g_free (card->body);
  g_free (card->listing);
  g_free (card->footnote);
}

/* The card stays valid until the next is added. */
static SlwCard *
add_card (GArray *cards, SlwCardKind kind, const char *heading)
{
  SlwCard card = { .kind = kind, .heading = g_strdup (heading) };

  g_array_append_val (cards, card);
  return &g_array_index (cards, SlwCard, cards->len - 1);
}

static char *
list_names (GStrv names)
{
  guint total = names != NULL ? g_strv_length (names) : 0;
  guint more = total - MIN (total, MAX_NAMES);
  g_autoptr (GString) lines = g_string_new (NULL);

  if (total == 0)
    return NULL;

  for (guint i = 0; i < total - more; i++)
    g_string_append_printf (lines, "%s%s", i > 0 ? "\n" : "", names[i]);
  if (more > 0)
    {
      g_string_append_c (lines, '\n');
      g_string_append_printf (
          lines, g_dngettext (GETTEXT_PACKAGE, "and %'u more file", "and %'u more files", more),
          more);
    }
  return slw_text_printable (lines->str);
}

/* Its first line. Any more name the files, which have a place of their own on the card. */
static char *
describe_cause (const GError *error)
{
  g_autofree char *line = g_strndup (error->message, strcspn (error->message, "\n"));
  g_autofree char *redacted = slw_text_redact_urls (line);

  return slw_text_printable (redacted);
}

static SlwCard *
add_error (GArray *cards, SlwCardKind kind, const GError *error)
{
  SlwAdvice advice = slw_advice_for_error (error);
  SlwCard *card = add_card (cards, kind, advice.cause);
  g_autofree char *message = describe_cause (error);
  g_autofree char *code = g_strdup_printf (_("Error code: %s"), slw_error_name (error));

  card->body = g_strdup (advice.next_step);
  card->footnote = g_strjoin ("\n", code, message, NULL);
  card->button = _("Copy Support Report");
  card->action = "win.copy-report";
  return card;
}

static void
add_problems (GArray *cards, const SlwSituation *situation)
{
  if (situation->state == SLW_STATE_FAILED)
    add_error (cards, SLW_CARD_ERROR, situation->error)->listing =
        list_names (situation->failed_files);

  /* Being offline is everyday, and the bar says enough about it. */
  if (situation->state == SLW_STATE_OFFLINE
      && !g_error_matches (situation->error, SLW_ERROR, SLW_ERROR_NETWORK))
    add_error (cards, SLW_CARD_WARNING, situation->error);

  if (situation->crash != NULL && situation->used_options)
    {
      SlwCard *card =
          add_card (cards, SLW_CARD_NOTICE, _("Your launch options may be the problem"));

      card->body = g_strdup (_("Try starting the game without them."));
      card->button = _("Preferences");
      card->action = "win.preferences";
    }
  if (situation->crash != NULL)
    add_error (cards, SLW_CARD_ERROR, situation->crash)->listing = g_strdup (situation->crash_log);
}

static void
add_damage (GArray *cards, const SlwSituation *situation)
{
  guint n = g_strv_length (situation->damaged);
  g_autofree char *heading =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%'u file is missing or changed",
                                    "%'u files are missing or changed", n),
                       n);
  SlwCard *card = add_card (cards, SLW_CARD_WARNING, heading);

  card->body =
      g_strdup (_("The game may not work until it is repaired. Your saves are not touched."));
  card->listing = list_names (situation->damaged);
}

static void
add_repair (GArray *cards, const SlwSituation *situation)
{
  SlwCard *card = add_card (cards, SLW_CARD_SUCCESS, situation->repair_result);
  guint n = situation->foreign_files;

  card->listing = list_names (situation->repaired);
  if (n > 0)
    card->body = g_strdup_printf (
        g_dngettext (
            GETTEXT_PACKAGE,
            "%'u file in the folder is not the game’s, and was left alone. If it is a mod, it may cause crashes.",
            "%'u files in the folder are not the game’s, and were left alone. If they are mods, they may cause crashes.",
            n),
        n);
}

static void
add_set_aside (GArray *cards, GStrv names)
{
  guint n = g_strv_length (names);
  g_autofree char *heading =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%'u changed file was set aside",
                                    "%'u changed files were set aside", n),
                       n);
  SlwCard *card = add_card (cards, SLW_CARD_NOTICE, heading);

  card->body = g_strdup (_("Nothing that you edited was deleted."));
  card->listing = list_names (names);
  card->button = _("Open Folder");
  card->action = "win.open-set-aside";
}

static void
add_folder (GArray *cards, const SlwSituation *situation)
{
  const SlwGame *game = situation->game;
  g_autofree char *program = slw_rules_dup_program (game->rules);
  g_autofree char *name = g_filename_display_name (situation->dir);
  SlwCard *card = add_card (cards, SLW_CARD_FOLDER, _("Install Folder"));

  card->body = slw_text_printable (name);

  /* A program that ships with the launcher looks for its content in one place. */
  if (game->install_dir != NULL && game->rules->exec != NULL && program == NULL)
    return;
  card->button = _("Change…");
  card->action = "win.choose-folder";
}

static void
add_shortage (GArray *cards, const SlwSummary *summary)
{
  g_autofree char *size = g_format_size (summary->space_needed - summary->space_free);

  add_card (cards, SLW_CARD_WARNING, _("There is not enough disk space"))->body =
      g_strdup_printf (_("Free %s more before you start."), size);
}

static void
add_install (GArray *cards, const SlwSituation *situation)
{
  const SlwSummary *summary = slw_situation_get_summary (situation);
  gboolean asking = slw_situation_allows (situation, SLW_COMMAND_ACCEPT);

  if (asking && summary->space_needed > summary->space_free)
    add_shortage (cards, summary);
  if (summary != NULL && summary->notice != NULL)
    add_card (cards, SLW_CARD_NOTICE, _("Another version was chosen for you"))->body =
        slw_text_printable (summary->notice);
  if (situation->below_minimum)
    add_card (cards, SLW_CARD_WARNING, _("This version can no longer be played"))->body =
        g_strdup (_("Update the game to go on playing."));
  if (situation->installed && slw_situation_is_damaged (situation)
      && situation->state != SLW_STATE_CHECKING)
    add_damage (cards, situation);
  if (!situation->installed && (asking || situation->state == SLW_STATE_FAILED))
    add_folder (cards, situation);
}

GArray *
slw_cards_describe (const SlwSituation *situation)
{
  GArray *cards = g_array_new (FALSE, FALSE, sizeof (SlwCard));

  g_array_set_clear_func (cards, clear_card);
  add_problems (cards, situation);
  if (situation->repair_result != NULL)
    add_repair (cards, situation);
  if (situation->set_aside_dir != NULL)
    add_set_aside (cards, situation->set_aside);
  add_install (cards, situation);
  return cards;
}

gboolean
slw_cards_equal (const GArray *a, const GArray *b)
{
  if (a->len != b->len)
    return FALSE;

  for (guint i = 0; i < a->len; i++)
    {
      const SlwCard *x = &g_array_index (a, SlwCard, i);
      const SlwCard *y = &g_array_index (b, SlwCard, i);

      if (x->kind != y->kind || g_strcmp0 (x->heading, y->heading) != 0
          || g_strcmp0 (x->body, y->body) != 0 || g_strcmp0 (x->listing, y->listing) != 0
          || g_strcmp0 (x->footnote, y->footnote) != 0)
        return FALSE;
    }
  return TRUE;
}
