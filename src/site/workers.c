#include "site/workers.h"

#include <sys/mman.h>

#include "core/parallel.h"

#define SCRATCH_BUDGET ((gsize) 11 * 1024 * 1024)
#define SCRATCH_STEP ((gsize) 512 * 1024)

/* The workers share these, because malloc() would keep the largest for each thread. */
typedef struct
{
  guint8 *bytes;
  gsize size;
} Scratch;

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
  GQueue spare; /* Scratch */
  gsize mapped;
  gboolean closing;
  GError *error;
};

static void
scratch_free (gpointer data)
{
  Scratch *scratch = data;

  munmap (scratch->bytes, scratch->size);
  g_free (scratch);
}

/* Returns NULL if the budget has no room for now. One piece of work always has room. */
static Scratch *
borrow (SlwWorkers *workers, gsize size)
{
  Scratch *scratch;

  for (GList *link = workers->spare.head; link != NULL; link = link->next)
    {
      scratch = link->data;
      if (scratch->size >= size)
        {
          g_queue_delete_link (&workers->spare, link);
          return scratch;
        }
    }

  size = (size / SCRATCH_STEP + 1) * SCRATCH_STEP;
  while (workers->mapped + size > SCRATCH_BUDGET && !g_queue_is_empty (&workers->spare))
    {
      scratch = g_queue_pop_tail (&workers->spare);
      workers->mapped -= scratch->size;
      scratch_free (scratch);
    }
  if (workers->mapped > 0 && workers->mapped + size > SCRATCH_BUDGET)
    return NULL;

  scratch = g_new (Scratch, 1);
  scratch->size = size;
  scratch->bytes = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (scratch->bytes == MAP_FAILED)
    g_error ("Out of memory");
  workers->mapped += size;
  return scratch;
}

static SlwWork *
take (SlwWorkers *workers, Scratch **scratch)
{
  while (!workers->closing)
    {
      const SlwWork *work = g_queue_peek_head (&workers->waiting);

      *scratch =
          work != NULL && work->scratch_size > 0 ? borrow (workers, work->scratch_size) : NULL;
      if (work != NULL && (work->scratch_size == 0 || *scratch != NULL))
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

  g_mutex_unlock (&workers->mutex);
  work->run (work, &error);
  g_mutex_lock (&workers->mutex);
  if (workers->error == NULL)
    workers->error = g_steal_pointer (&error);
}

static gpointer
work_on (gpointer data)
{
  SlwWorkers *workers = data;
  Scratch *scratch;
  SlwWork *work;

  g_mutex_lock (&workers->mutex);
  while ((work = take (workers, &scratch)) != NULL)
    {
      work->scratch = scratch != NULL ? scratch->bytes : NULL;
      if (workers->error == NULL)
        run (workers, work);
      if (scratch != NULL)
        {
          g_queue_push_head (&workers->spare, scratch);
          g_cond_broadcast (&workers->changed);
        }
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
  g_queue_clear_full (&workers->spare, scratch_free);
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
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&workers->mutex);

  return g_queue_pop_head (&workers->over);
}

const GError *
slw_workers_get_error (SlwWorkers *workers)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&workers->mutex);

  return workers->error;
}
