/* Compares files on the disk with one release's, on every core. The same survey serves the
 * installed release, the target, and the staged files. */
#pragma once

#include "core/progress.h"
#include "install/ledger.h"

typedef enum
{
  SLW_STATE_UNSEEN, /* it was not looked for */
  SLW_STATE_MISSING,
  SLW_STATE_CHANGED, /* something else is there */
  SLW_STATE_WRONG_MODE,
  SLW_STATE_INTACT,
} SlwState;

typedef struct
{
  SlwRelease *release;
  gboolean ignore_modes;

  /* Fill these in with what is expected. A run replaces them by what it finds. */
  SlwRecord *records; /* by file */
  guint64 *quick;     /* by piece; 0 if not known */

  guint8 *states; /* SlwState, by file */
  guint8 *found;  /* by piece: whether it is in its place */
} SlwSurvey;

SlwSurvey *slw_survey_new (SlwRelease *release, gboolean ignore_modes);
void slw_survey_free (SlwSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwSurvey, slw_survey_free)

/* Looks below @root at each unseen file whose record says installed, and hashes those that do not
 * match a sure record. @names, if given, has a path for each file to use in place of its own. The
 * release learns the sizes and programs that it lacked. @root may be -1: then all are missing. */
gboolean slw_survey_run (SlwSurvey *survey, int root, const char *const *names,
                         SlwProgress *progress, GCancellable *cancellable, GError **error);

/* Surveys the ledger's release. With @deep, no record is trusted. */
SlwSurvey *slw_survey_installed (const SlwLedger *ledger, const SlwInstallDir *dir, gboolean deep,
                                 SlwProgress *progress, GCancellable *cancellable, GError **error);

static inline gboolean
slw_state_has_content (SlwState state)
{
  return state == SLW_STATE_INTACT || state == SLW_STATE_WRONG_MODE;
}

static inline gboolean
slw_state_is_damage (SlwState state)
{
  return state != SLW_STATE_UNSEEN && state != SLW_STATE_INTACT;
}
