#include "app/model/view.h"

#include "app/model/advice.h"
#include "app/model/buttons.h"
#include "core/text.h"

#include <glib/gi18n-lib.h>

static void
append_fact (char **line, char *fact)
{
  g_autofree char *start = *line;
  g_autofree char *end = fact;

  *line = start != NULL ? g_strconcat (start, " · ", end, NULL) : g_steal_pointer (&end);
}

/* NULL if the size is not known at all. */
static char *
describe_download_size (const SlwSummary *summary)
{
  g_autofree char *size = g_format_size (summary->download_bytes);

  if (!summary->estimated)
    return g_steal_pointer (&size);
  /* Translators: an estimated size, such as "about 342.6 MB". */
  return summary->download_bytes > 0 ? g_strdup_printf (_("about %s"), size) : NULL;
}

static char *
describe_space (const SlwSummary *summary)
{
  g_autofree char *needed = g_format_size (summary->space_needed);
  g_autofree char *available = g_format_size (summary->space_free);
  g_autofree char *resumed = g_format_size (summary->resumed_bytes);
  char *line = NULL;

  if (summary->resumed_bytes > 0)
    append_fact (&line, g_strdup_printf (_("%s already downloaded"), resumed));
  if (summary->space_needed > 0)
    append_fact (&line, g_strdup_printf (_("Needs %s of disk space"), needed));
  /* Translators: the room on a disk, such as "20.1 GB free". */
  append_fact (&line, g_strdup_printf (_("%s free"), available));
  return line;
}

static char *
describe_files (const SlwSituation *situation, const SlwSummary *summary)
{
  guint n = summary->files;

  if (situation->state == SLW_STATE_DAMAGED)
    return g_strdup_printf (
        g_dngettext (GETTEXT_PACKAGE, "%'u file to repair", "%'u files to repair", n), n);
  if (n > 0 || summary->files_removed == 0)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%'u file", "%'u files", n), n);

  n = summary->files_removed;
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%'u file to remove", "%'u files to remove", n), n);
}

static char *
describe_wifi (const SlwSituation *situation, const char *size)
{
  if (!situation->metered)
    return g_strdup (_("Use Wi-Fi or a cable. Downloading over mobile data may cost you money."));
  if (size == NULL)
    return g_strdup (_(
        "This connection is metered, so downloading may cost you money. Use Wi-Fi or a cable if you can."));
  return g_strdup_printf (
      _("This connection is metered, so downloading %s may cost you money. Use Wi-Fi or a cable if you can."),
      size);
}

static void
describe_prompt (SlwView *view, const SlwSituation *situation)
{
  const SlwSummary *summary = slw_situation_get_summary (situation);
  g_autofree char *size = describe_download_size (summary);

  if (situation->state == SLW_STATE_OFFERED && summary->version != NULL)
    view->title = slw_version_describe (summary->version);
  append_fact (&view->title, describe_files (situation, summary));
  view->detail = describe_space (summary);

  if (!summary->downloads)
    return;
  append_fact (&view->title, g_strdup (size != NULL ? size : _("size unknown")));
  view->wifi_advice = describe_wifi (situation, size);
  view->wifi_warning = situation->metered;
}

static void
describe_reading (SlwView *view, const SlwReading *reading)
{
  view->has_progress = reading->sample.total > 0 || reading->sample.files_total > 0;
  if (!view->has_progress)
    return;
  view->detail = slw_reading_describe (reading);
  view->files = slw_reading_describe_files (reading);
}

static void
describe_work (SlwView *view, const SlwSituation *situation)
{
  SlwPhase phase = situation->reading.sample.phase;

  if (phase == SLW_PHASE_WAITING_FOR_GAME)
    {
      view->title = g_strdup (slw_phase_describe (phase));
      view->detail = g_strdup (_("This will finish when you quit the game."));
      return;
    }

  if (situation->resuming)
    view->title = g_strdup (_("Resuming…"));
  else if (situation->intent == SLW_INTENT_UNINSTALL)
    view->title = g_strdup (_("Uninstalling…"));
  else
    view->title = g_strdup (slw_phase_describe (phase));

  /* A full bar says nothing about the flush that may follow it. */
  if (situation->reading.fraction < 1)
    describe_reading (view, &situation->reading);
  view->spinning = !view->has_progress;
}

static void
describe_hold (SlwView *view, const SlwSituation *situation, const char *title)
{
  const SlwSample *sample = &situation->reading.sample;
  g_autofree char *done = g_format_size (sample->done);
  g_autofree char *total = g_format_size (sample->total);

  view->title = g_strdup (title);
  view->has_progress = TRUE;
  if (sample->total > 0)
    /* Translators: sizes, such as "140.2 MB of 342.6 MB". */
    view->detail = g_strdup_printf (_("%1$s of %2$s"), done, total);
  if (situation->state != SLW_STATE_PAUSED)
    append_fact (&view->detail, g_strdup (_("Resumes by itself")));
}

static char *
describe_ready (const SlwSituation *situation)
{
  const SlwSummary *summary = slw_situation_get_summary (situation);
  g_autofree char *version = NULL;

  if (situation->version == NULL)
    return g_strdup (_("The game is up to date"));

  version = slw_text_printable (situation->version);
  if (summary != NULL && summary->choice.version != NULL)
    return g_strdup_printf (_("Staying on version %s"), version);
  return g_strdup_printf (_("Version %s is up to date"), version);
}

static void
describe_rest (SlwView *view, const SlwSituation *situation, const char *title)
{
  g_autofree char *version = NULL;

  view->title = g_strdup (title);
  if (!situation->installed || situation->version == NULL)
    return;
  version = slw_text_printable (situation->version);
  view->detail = g_strdup_printf (_("Version %s is installed"), version);
}

static void
describe_status (SlwView *view, const SlwSituation *situation)
{
  switch (situation->state)
    {
    case SLW_STATE_CHECKING:
      if (situation->reading.sample.phase == SLW_PHASE_VERIFYING)
        describe_work (view, situation);
      else
        view->title = g_strdup (_("Checking for updates…"));
      view->spinning = !view->has_progress;
      break;
    case SLW_STATE_READY:
      view->title = describe_ready (situation);
      break;
    case SLW_STATE_OFFLINE:
      view->title = g_strdup (_("Could not check for updates"));
      view->detail = g_strdup (slw_advice_for_error (situation->error).cause);
      break;
    case SLW_STATE_OFFERED:
    case SLW_STATE_DAMAGED:
      describe_prompt (view, situation);
      break;
    case SLW_STATE_VERIFYING:
    case SLW_STATE_STAGING:
    case SLW_STATE_COMMITTING:
      describe_work (view, situation);
      break;
    case SLW_STATE_PAUSED:
      describe_hold (view, situation, _("Paused"));
      break;
    case SLW_STATE_WAITING_FOR_NETWORK:
      describe_hold (view, situation, _("Waiting for the network"));
      break;
    case SLW_STATE_WAITING_FOR_UNMETERED:
      describe_hold (view, situation, _("Paused on a metered connection"));
      break;
    case SLW_STATE_REPAIRED:
      describe_rest (view, situation, _("Repair finished"));
      break;
    case SLW_STATE_UNINSTALLED:
      view->title = g_strdup (_("The game was uninstalled"));
      view->detail = g_strdup (_("Your saves and other files of your own were kept."));
      break;
    case SLW_STATE_CRASHED:
      describe_rest (view, situation, _("The game did not start properly"));
      break;
    case SLW_STATE_FAILED:
      describe_rest (view, situation, slw_failure_describe (situation));
      break;
    }
}

SlwView
slw_view_describe (const SlwSituation *situation)
{
  SlwView view = { 0 };
  SlwState state = situation->state;

  if (situation->playing
      && (state == SLW_STATE_READY || state == SLW_STATE_OFFLINE || state == SLW_STATE_REPAIRED))
    describe_rest (&view, situation, _("The game is running"));
  else
    describe_status (&view, situation);
  slw_buttons_choose (&view, situation);
  return view;
}

static void
clear_button (SlwButton *button)
{
  g_free (button->label);
  g_free (button->action);
}

void
slw_view_clear (SlwView *view)
{
  g_free (view->title);
  g_free (view->detail);
  g_free (view->files);
  g_free (view->wifi_advice);
  clear_button (&view->primary);
  clear_button (&view->secondary);
  clear_button (&view->play);
  *view = (SlwView){ 0 };
}

char *
slw_version_describe (const char *version)
{
  g_autofree char *printable = slw_text_printable (version);

  return g_strdup_printf (_("Version %s"), printable);
}

char *
slw_note_describe (const SlwSummaryNote *note)
{
  g_autoptr (GRegex) item = g_regex_new ("^( *)[-*] ", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GString) lines = g_string_new (note->text);
  g_autofree char *text = NULL;

  g_string_replace (lines, "\r\n", "\n", 0);
  text = g_strstrip (slw_text_printable (lines->str));
  return g_regex_replace (item, text, -1, 0, "\\1• ", 0, NULL);
}

const char *
slw_failure_describe (const SlwSituation *situation)
{
  if (situation->intent == SLW_INTENT_UNINSTALL)
    return _("Could not uninstall the game");
  if (situation->intent == SLW_INTENT_REPAIR)
    return _("Could not repair the game");
  if (situation->intent == SLW_INTENT_LOCAL)
    return _("Could not prepare the game");
  return situation->installed ? _("Could not update the game") : _("Could not install the game");
}
