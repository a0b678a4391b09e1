/* Spreads a loop over the cores. */
#pragma once

#include <gio/gio.h>

/* Bounds the descriptors and buffers that workers hold together. */
#define SLW_MAX_WORKERS 8

/* How many workers the player's side uses: the cores, up to SLW_MAX_WORKERS. */
guint slw_n_workers (void);

/* @worker is below the loop's @n_workers, and no two calls with the same value overlap. */
typedef gboolean (*SlwParallelFunc) (gsize item, guint worker, gpointer data, GError **error);

/* Calls @func for each item below @n_items, handing them out in order, @batch at a time. Blocks.
 * The first failure stops the loop. */
gboolean slw_parallel_for (gsize n_items, gsize batch, guint n_workers, SlwParallelFunc func,
                           gpointer data, GCancellable *cancellable, GError **error);
