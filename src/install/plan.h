/* The plan: what to copy, fetch and remove, and the totals. A pure function of a scan. */
#pragma once

#include "install/scan.h"

typedef struct
{
  GArray *copies;     /* guint32: the target's pieces that come from their group's place */
  GPtrArray *bundled; /* SlwSource, of the bundled release */
  GPtrArray *sources; /* SlwSource, of the target and its patches */

  guint files; /* to write, or to give another mode */
  guint files_removed;
  guint files_displaced; /* of those to write: where something else is now */
  guint64 copy_bytes;
  guint64 saved_bytes; /* that need not be fetched again because their pieces are staged */
} SlwPlan;

/* @bundle may be NULL. Fails only if the target names no source for a missing piece. */
SlwPlan *slw_plan (const SlwScan *scan, const SlwRelease *bundle, gboolean use_patches,
                   GError **error);
void slw_plan_free (SlwPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwPlan, slw_plan_free)

/* What changes as a server is asked for sizes. */
typedef struct
{
  guint64 cost; /* of the sources, whole */
  guint64 held; /* the part of that which partial files hold */
  guint64 space;
  gboolean estimated;
} SlwTotals;

/* The totals for fetching @sources of @release. The space is the whole plan's. */
SlwTotals slw_plan_total (const SlwScan *scan, const SlwRelease *release, const GPtrArray *sources);
