#include "core/parallel.h"

typedef struct
{
  gsize n_items;
  gsize batch;
  SlwParallelFunc func;
  gpointer data;
  GCancellable *cancellable;

  GMutex mutex;
  gsize next_item;
  guint next_worker;
  GError *error;
} Loop;

guint
slw_n_workers (void)
{
  return MIN (g_get_num_processors (), SLW_MAX_WORKERS);
}

static gboolean
take_batch (Loop *loop, gsize *start, gsize *end)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&loop->mutex);

  *start = loop->next_item;
  *end = loop->next_item = MIN (*start + loop->batch, loop->n_items);
  return loop->error == NULL && *start < *end;
}

static gpointer
work (gpointer data)
{
  Loop *loop = data;
  g_autoptr (GError) error = NULL;
  guint worker = g_atomic_int_add (&loop->next_worker, 1);
  gsize item;
  gsize end;

  while (error == NULL && take_batch (loop, &item, &end))
    while (item < end && !g_cancellable_set_error_if_cancelled (loop->cancellable, &error)
           && loop->func (item, worker, loop->data, &error))
      item++;

  g_mutex_lock (&loop->mutex);
  if (loop->error == NULL)
    loop->error = g_steal_pointer (&error);
  g_mutex_unlock (&loop->mutex);

  return NULL;
}

gboolean
slw_parallel_for (gsize n_items, gsize batch, guint n_workers, SlwParallelFunc func, gpointer data,
                  GCancellable *cancellable, GError **error)
{
  Loop loop = {
    .n_items = n_items,
    .batch = batch,
    .func = func,
    .data = data,
    .cancellable = cancellable,
  };
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();

  g_return_val_if_fail (batch > 0, FALSE);

  g_mutex_init (&loop.mutex);
  for (gsize i = 1; i < n_workers && i * batch < n_items; i++)
    g_ptr_array_add (threads, g_thread_new ("slipway-worker", work, &loop));

  work (&loop);
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
  g_mutex_clear (&loop.mutex);

  if (loop.error == NULL)
    return TRUE;

  g_propagate_error (error, loop.error);
  return FALSE;
}
