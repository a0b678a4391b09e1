/* The journal: the steps of a commit, written down before the first is taken. */
#pragma once

#include "install/scan.h"

/* Folders of the player's files that were in the way are named this, and then the date. */
#define SLW_SET_ASIDE_PREFIX "set-aside-"

/* Stored: never renumber. The steps that clear the way all come before those that fill it. */
typedef enum
{
  SLW_STEP_RETIRE,   /* move a file of ours to the holding folder, to be deleted */
  SLW_STEP_DISPLACE, /* move anything else there, to be set aside */
  SLW_STEP_PRUNE,    /* remove a folder and those above it, as far as they are empty */

  SLW_STEP_MAKE_FOLDER,
  SLW_STEP_SET_EXECUTABLE,
  SLW_STEP_CLEAR_EXECUTABLE,
  SLW_STEP_PLACE, /* move a staged file in */
} SlwStepKind;

typedef struct
{
  SlwStepKind kind;
  const char *path;
  const char *staged_name; /* of a file to place, else "" */
  SlwRecord record;        /* of a file to retire: it is deleted only if it is still so */
} SlwStep;

typedef struct
{
  GArray *steps;
  GStringChunk *strings;
} SlwJournal;

SlwJournal *slw_journal_new (void);
void slw_journal_free (SlwJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwJournal, slw_journal_free)

/* Copies the step's strings. */
void slw_journal_add (SlwJournal *journal, SlwStep step);

GBytes *slw_journal_write (const SlwJournal *journal);
SlwJournal *slw_journal_read (GBytes *bytes, GError **error);

static inline const SlwStep *
slw_journal_step (const SlwJournal *journal, guint number)
{
  return &g_array_index (journal->steps, SlwStep, number);
}

static inline gboolean
slw_step_clears_way (const SlwStep *step)
{
  return step->kind <= SLW_STEP_PRUNE;
}
