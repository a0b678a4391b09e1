/* Staging: builds the files to write in the staging area, by offset, from verified pieces. */
#pragma once

#include "install/plan.h"
#include "site/site.h"

typedef struct
{
  const SlwInstallDir *dir; /* locked */
  SlwScan *scan; /* its target gets the staged files' records, and its names their final form */
  const SlwPlan *plan;
  SlwSite *site;
  SlwSite *bundle_site;
  const SlwRelease *bundle;
  gboolean ignore_modes;
  SlwProgress *progress;
} SlwStageRequest;

/* What a caller needs to decide whether another plan could succeed. */
typedef struct
{
  gboolean local_damage; /* a file was not as the scan had found it */
  gboolean bundle_failed;
  GPtrArray *failed; /* SlwSource; the caller makes it */
  guint64 downloaded;
} SlwStageResult;

gboolean slw_stage (const SlwStageRequest *request, SlwStageResult *result,
                    GCancellable *cancellable, GError **error);

/* Frees the space of whatever is staged and of no use to @plan. */
void slw_stage_drop_leftovers (const SlwInstallDir *dir, const SlwScan *scan, const SlwPlan *plan);
