/* What each worker of a parallel loop needs to read local files: a cursor and a piece buffer. */
#pragma once

#include "core/folder.h"
#include "core/parallel.h"

typedef struct
{
  SlwCursor cursor;
  guint8 *buffer; /* SLW_PIECE_BUFFER_SIZE bytes */
} SlwWorkbench;

typedef gboolean (*SlwWorkbenchFunc) (gsize item, SlwWorkbench *bench, gpointer data,
                                      GError **error);

/* slw_parallel_for() on the player's workers, each with a cursor at @root. */
gboolean slw_workbench_for (int root, gsize n_items, gsize batch, SlwWorkbenchFunc func,
                            gpointer data, GCancellable *cancellable, GError **error);
