#include "app/model/worker.h"

#define MEASURE_SLICE (1500 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  SlwTransaction *transaction;
  GSList *spent; /* transactions to free, which takes time and closes files */
  SlwStepResult result;
} Job;

struct SlwWorker
{
  gpointer owner;
  SlwStepFunc done;
  SlwTransaction *transaction;
  GSList *spent;
  SlwStep wanted;
  GCancellable *running; /* once it is cancelled, the wanted step comes next */
};

static void start (SlwWorker *worker);

static void
free_transactions (GSList **list)
{
  g_clear_slist (list, (GDestroyNotify) slw_transaction_free);
}

static void
job_free (Job *job)
{
  g_clear_pointer (&job->result.summary, slw_summary_free);
  g_clear_pointer (&job->result.outcome, slw_outcome_free);
  g_strfreev (job->result.failed_files);
  g_clear_error (&job->result.error);
  g_free (job);
}

static void
run_job (GTask *task, gpointer owner, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  SlwTransaction *transaction = job->transaction;
  SlwStepResult *result = &job->result;

  free_transactions (&job->spent);
  switch (result->step)
    {
    case SLW_STEP_STOP:
      break;
    case SLW_STEP_PREPARE:
      result->summary = slw_transaction_prepare (transaction, cancellable, &result->error);
      result->outcome = slw_transaction_dup_recovery (transaction);
      break;
    case SLW_STEP_MEASURE:
      result->summary =
          slw_transaction_measure (transaction, MEASURE_SLICE, cancellable, &result->error);
      break;
    case SLW_STEP_STAGE:
      if (!slw_transaction_stage (transaction, cancellable, &result->error))
        result->failed_files = g_strdupv ((GStrv) slw_transaction_get_failed_files (transaction));
      break;
    case SLW_STEP_COMMIT:
      result->outcome = slw_transaction_commit (transaction, TRUE, cancellable, &result->error);
      break;
    }
  g_task_return_boolean (task, TRUE);
}

static void
on_job_done (GObject *owner, GAsyncResult *task, gpointer data)
{
  SlwWorker *worker = data;
  Job *job = g_task_get_task_data (G_TASK (task));
  g_autoptr (GCancellable) cancellable = g_steal_pointer (&worker->running);

  if (g_cancellable_is_cancelled (cancellable))
    {
      job->result.step = SLW_STEP_STOP;
      g_clear_pointer (&job->result.summary, slw_summary_free);
      g_clear_error (&job->result.error);
      start (worker);
    }
  worker->done (worker->owner, &job->result);
}

static void
start (SlwWorker *worker)
{
  g_autoptr (GTask) task = NULL;
  Job *job = g_new0 (Job, 1);

  job->transaction = worker->transaction;
  job->spent = g_steal_pointer (&worker->spent);
  job->result.step = worker->wanted;

  worker->running = g_cancellable_new ();
  task = g_task_new (worker->owner, worker->running, on_job_done, worker);
  g_task_set_source_tag (task, start);
  g_task_set_task_data (task, job, (GDestroyNotify) job_free);
  g_task_run_in_thread (task, run_job);
}

static void
retire_transaction (SlwWorker *worker)
{
  if (worker->transaction != NULL)
    worker->spent = g_slist_prepend (worker->spent, g_steal_pointer (&worker->transaction));
}

void
slw_worker_run (SlwWorker *worker, SlwStep step)
{
  if (step == SLW_STEP_STOP)
    retire_transaction (worker);

  worker->wanted = step;
  if (worker->running != NULL)
    g_cancellable_cancel (worker->running);
  else
    start (worker);
}

void
slw_worker_prepare (SlwWorker *worker, SlwTransaction *transaction)
{
  retire_transaction (worker);
  worker->transaction = transaction;
  slw_worker_run (worker, SLW_STEP_PREPARE);
}

gboolean
slw_worker_is_busy (const SlwWorker *worker)
{
  return worker->running != NULL;
}

SlwProgress *
slw_worker_get_progress (const SlwWorker *worker)
{
  return worker->transaction != NULL ? slw_transaction_get_progress (worker->transaction) : NULL;
}

SlwWorker *
slw_worker_new (gpointer owner, SlwStepFunc done)
{
  SlwWorker *worker = g_new0 (SlwWorker, 1);

  worker->owner = owner;
  worker->done = done;
  return worker;
}

void
slw_worker_free (SlwWorker *worker)
{
  retire_transaction (worker);
  free_transactions (&worker->spent);
  g_free (worker);
}
