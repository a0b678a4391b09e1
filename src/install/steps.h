/* Takes a journal's steps, forward or back. Each can be repeated after a crash. */
#pragma once

#include "install/journal.h"

typedef struct
{
  const SlwInstallDir *dir;
  const SlwJournal *journal;
  int holding; /* a step that moves something out puts it here */
  SlwProgress *progress;
} SlwSteps;

/* Takes the steps that clear the way if @clearing, else those that fill it. */
gboolean slw_steps_forward (const SlwSteps *steps, gboolean clearing, GError **error);
gboolean slw_steps_back (const SlwSteps *steps, gboolean clearing, GError **error);

/* Empties the holding folder: deletes what is ours and unchanged, and moves the rest to a new
 * set-aside folder. Adds those paths to @set_aside, and sets @folder if it made one. */
gboolean slw_steps_dispose (const SlwSteps *steps, GPtrArray *set_aside, char **folder,
                            GError **error);
