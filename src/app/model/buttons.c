#include "app/model/buttons.h"

#include "core/text.h"

#include <glib/gi18n-lib.h>

/* A longer version would push the other buttons out of a narrow window. */
#define MAX_VERSION_IN_LABEL 12

static SlwButton
button (const char *label, SlwCommand command)
{
  return (SlwButton){ g_strdup (label), g_strdup (slw_command_get_action (command)) };
}

static void
offer_installed_version (SlwView *view, const SlwSituation *situation)
{
  g_autofree char *version = slw_text_printable (situation->version ? situation->version : "");
  g_autofree char *label = NULL;

  if (!slw_situation_allows (situation, SLW_COMMAND_PLAY))
    return;

  if (slw_situation_is_damaged (situation))
    label = g_strdup (_("Play Anyway"));
  else if (situation->state == SLW_STATE_CRASHED)
    label = g_strdup (_("Try Again"));
  else if (version[0] == '\0' || g_utf8_strlen (version, -1) > MAX_VERSION_IN_LABEL)
    label = g_strdup (_("Play Installed Version"));
  else
    /* Translators: a button that starts the installed version, such as "Play 1.4". */
    label = g_strdup_printf (_("Play %s"), version);
  view->play = button (label, SLW_COMMAND_PLAY);
}

static void
choose_for_prompt (SlwView *view, const SlwSituation *situation)
{
  if (situation->metered && slw_situation_get_summary (situation)->downloads)
    {
      view->primary = button (_("Download Later"), SLW_COMMAND_DEFER);
      view->secondary = button (_("Download Anyway"), SLW_COMMAND_ACCEPT_METERED);
    }
  else if (situation->state == SLW_STATE_DAMAGED)
    view->primary = button (_("Repair"), SLW_COMMAND_ACCEPT);
  else if (situation->playing)
    view->primary = button (_("Update"), SLW_COMMAND_ACCEPT);
  else if (situation->installed)
    view->primary = button (_("Update and Play"), SLW_COMMAND_ACCEPT);
  else
    view->primary = button (_("Install and Play"), SLW_COMMAND_ACCEPT);
}

/* Returns FALSE where the primary button is simply Play. */
static gboolean
choose_primary (SlwView *view, const SlwSituation *situation)
{
  switch (situation->state)
    {
    case SLW_STATE_OFFERED:
    case SLW_STATE_DAMAGED:
      choose_for_prompt (view, situation);
      break;
    case SLW_STATE_STAGING:
      if (situation->agreed)
        view->primary = button (_("Pause"), SLW_COMMAND_PAUSE);
      break;
    case SLW_STATE_PAUSED:
      view->primary = button (_("Resume"), SLW_COMMAND_RESUME);
      break;
    case SLW_STATE_WAITING_FOR_NETWORK:
      view->primary = button (_("Retry Now"), SLW_COMMAND_RESUME);
      break;
    case SLW_STATE_WAITING_FOR_UNMETERED:
      view->primary = button (_("Continue Anyway"), SLW_COMMAND_ACCEPT_METERED);
      break;
    case SLW_STATE_OFFLINE:
      if (situation->below_minimum || slw_situation_is_damaged (situation))
        view->primary = button (_("Try Again"), SLW_COMMAND_RETRY);
      else
        view->secondary = button (_("Check Again"), SLW_COMMAND_RETRY);
      break;
    case SLW_STATE_FAILED:
      view->primary = button (_("Try Again"), SLW_COMMAND_RETRY);
      break;
    case SLW_STATE_UNINSTALLED:
      view->primary = button (_("Install Again"), SLW_COMMAND_RETRY);
      break;
    case SLW_STATE_CRASHED:
      view->primary = button (_("Repair"), SLW_COMMAND_REPAIR);
      break;
    default:
      break;
    }
  return view->primary.label != NULL;
}

void
slw_buttons_choose (SlwView *view, const SlwSituation *situation)
{
  if (choose_primary (view, situation))
    offer_installed_version (view, situation);
  else
    view->primary = button (_("Play"), SLW_COMMAND_PLAY);

  if (slw_situation_allows (situation, SLW_COMMAND_CANCEL))
    view->secondary = button (_("Cancel"), SLW_COMMAND_CANCEL);
}
