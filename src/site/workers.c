#include "site/workers.h"

#include "core/parallel.h"

#define MEMORY_BUDGET ((gsize) 12 * 1024 * 1024)

struct SlwWorkers
{
  GMainContext *context;
  GThread *threads[SLW_MAX_WORKERS];
  guint n_threads;
  guint max_threads;

  GMutex mutex; /* guards all below */
  GCond changed;
  GQueue waiting;
  GQueue over;
  guint n_idle;
  gsize memory;
  gboolean closing;
  GError *error;
};

/* One piece of work may always run, whatever its size. */
static SlwWork *
take (SlwWorkers *workers)
{
  while (!workers->closing)
    {
      const SlwWork *work = g_queue_peek_head (&workers->waiting);

      if (work != NULL && (workers->memory == 0 || workers->memory + work->memory <= MEMORY_BUDGET))
        return g_queue_pop_head (&workers->waiting);
      workers->n_idle++;
      g_cond_wait (&workers->changed, &workers->mutex);
      workers->n_idle--;
    }
  return NULL;
}

static void
run (SlwWorkers *workers, SlwWork *work)
{
  g_autoptr (GError) error = NULL;

  workers->memory += work->memory;
  g_mutex_unlock (&workers->mutex);
  work->run (work, &error);
  g_mutex_lock (&workers->mutex);
  workers->memory -= work->memory;

  if (workers->error == NULL)
    workers->error = g_steal_pointer (&error);
  if (workers->waiting.length > 1)
    g_cond_broadcast (&workers->changed);
}

static gpointer
work_on (gpointer data)
{
  SlwWorkers *workers = data;

  g_mutex_lock (&workers->mutex);
  for (SlwWork *work = take (workers); work != NULL; work = take (workers))
    {
      if (workers->error == NULL)
        run (workers, work);
      g_queue_push_tail (&workers->over, work);
      if (workers->over.length == 1)
        g_main_context_wakeup (workers->context);
    }
  g_mutex_unlock (&workers->mutex);
  return NULL;
}

SlwWorkers *
slw_workers_new (GMainContext *context)
{
  SlwWorkers *workers = g_new0 (SlwWorkers, 1);

  workers->context = context;
  workers->max_threads = slw_n_workers ();
  g_mutex_init (&workers->mutex);
  g_cond_init (&workers->changed);
  return workers;
}

void
slw_workers_free (SlwWorkers *workers)
{
  g_mutex_lock (&workers->mutex);
  workers->closing = TRUE;
  g_cond_broadcast (&workers->changed);
  g_mutex_unlock (&workers->mutex);

  for (guint i = 0; i < workers->n_threads; i++)
    g_thread_join (workers->threads[i]);
  g_clear_error (&workers->error);
  g_cond_clear (&workers->changed);
  g_mutex_clear (&workers->mutex);
  g_free (workers);
}

void
slw_workers_add (SlwWorkers *workers, SlwWork *work)
{
  g_mutex_lock (&workers->mutex);
  g_queue_push_tail (&workers->waiting, work);
  if (workers->waiting.length > workers->n_idle && workers->n_threads < workers->max_threads)
    workers->threads[workers->n_threads++] = g_thread_new ("slipway-fetch", work_on, workers);
  g_cond_signal (&workers->changed);
  g_mutex_unlock (&workers->mutex);
}

SlwWork *
slw_workers_collect (SlwWorkers *workers)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&workers->mutex);

  return g_queue_pop_head (&workers->over);
}

const GError *
slw_workers_get_error (SlwWorkers *workers)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&workers->mutex);

  return workers->error;
}
