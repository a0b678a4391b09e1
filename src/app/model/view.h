/* A situation in words: the bar at the bottom of the window, and the line above it. Every string is
 * translated plain text, or NULL where there is nothing to show. */
#pragma once

#include "app/model/situation.h"

typedef struct
{
  char *label;
  char *action;
} SlwButton;

typedef struct
{
  char *title;
  char *detail;
  char *files;
  gboolean spinning;
  gboolean has_progress;

  char *wifi_advice;
  gboolean wifi_warning; /* the advice is a warning: the connection is metered */

  SlwButton primary; /* always there, though its command may not be allowed */
  SlwButton secondary;
  SlwButton play; /* starts the installed version, where that is not the primary button */
} SlwView;

SlwView slw_view_describe (const SlwSituation *situation);
void slw_view_clear (SlwView *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlwView, slw_view_clear)

/* "Version 1.4". */
char *slw_version_describe (const char *version);

/* What was being done when it failed: "Could not update the game". */
const char *slw_failure_describe (const SlwSituation *situation);

/* Its text, with the dashes and stars that begin a list's items turned into bullets. */
char *slw_note_describe (const SlwSummaryNote *note);
