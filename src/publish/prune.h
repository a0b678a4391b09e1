/* Drops old releases from a site, and deletes the files that nothing has needed for a while. */
#pragma once

#include "publish/edit.h"

typedef struct
{
  guint n_kept; /* see slw_track_trim() */
  guint days;   /* for which a file outlives the last feed that led to it */
  gboolean dry_run;
} SlwPruneOptions;

typedef struct
{
  GPtrArray *remarks; /* sentences about the releases that were dropped */
  GPtrArray *deleted; /* addresses */
  guint64 deleted_bytes;
  guint n_waiting; /* files that are not needed, but are still in their grace period */
  guint64 waiting_bytes;
} SlwPruned;

void slw_pruned_free (SlwPruned *pruned);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwPruned, slw_pruned_free)

/* Commits @edit if the feed changed. It deletes only files that are named like objects. */
SlwPruned *slw_prune (SlwEdit *edit, const SlwPruneOptions *options, GError **error);
