#include "install/workbench.h"

#include "install/piece-io.h"

typedef struct
{
  SlwWorkbench benches[SLW_MAX_WORKERS];
  SlwWorkbenchFunc func;
  gpointer data;
} Workshop;

static gboolean
work (gsize item, guint worker, gpointer data, GError **error)
{
  Workshop *shop = data;

  return shop->func (item, &shop->benches[worker], shop->data, error);
}

gboolean
slw_workbench_for (int root, gsize n_items, gsize batch, SlwWorkbenchFunc func, gpointer data,
                   GCancellable *cancellable, GError **error)
{
  Workshop shop = { .func = func, .data = data };
  guint n_workers = slw_n_workers ();
  gboolean succeeded;

  for (guint i = 0; i < n_workers; i++)
    shop.benches[i] = (SlwWorkbench){ SLW_CURSOR_INIT (root), g_malloc (SLW_PIECE_BUFFER_SIZE) };

  /* A read that was cancelled looks like damage, which must not be taken for a result. */
  succeeded = slw_parallel_for (n_items, batch, n_workers, work, &shop, cancellable, error)
              && !g_cancellable_set_error_if_cancelled (cancellable, error);

  for (guint i = 0; i < n_workers; i++)
    {
      slw_cursor_clear (&shop.benches[i].cursor);
      g_free (shop.benches[i].buffer);
    }

  return succeeded;
}
