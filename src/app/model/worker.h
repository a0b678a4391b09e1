/* Runs a transaction's steps off the main thread, one at a time. Asking for anything cancels the
 * step that runs, and starts once it has returned, so that two transactions never meet at the
 * updater's lock. A cancelled step ends as a stop, and keeps only its outcome, since files may have
 * been set aside. Call it on the main thread. */
#pragma once

#include "install/transaction.h"

typedef enum
{
  SLW_STEP_STOP, /* only lets go of the transaction */
  SLW_STEP_PREPARE,
  SLW_STEP_MEASURE,
  SLW_STEP_STAGE,
  SLW_STEP_COMMIT,
} SlwStep;

/* The receiver may steal any member. */
typedef struct
{
  SlwStep step;
  SlwSummary *summary; /* of prepare and measure */
  SlwOutcome *outcome; /* of commit, and of the recovery in prepare */
  GStrv failed_files;  /* of a failed stage */
  GError *error;
} SlwStepResult;

typedef void (*SlwStepFunc) (gpointer owner, SlwStepResult *result);

typedef struct SlwWorker SlwWorker;

/* @owner is a GObject, which is kept alive while a step runs. */
SlwWorker *slw_worker_new (gpointer owner, SlwStepFunc done);
void slw_worker_free (SlwWorker *worker);

/* Takes @transaction in place of the last one, and prepares it. */
void slw_worker_prepare (SlwWorker *worker, SlwTransaction *transaction);

/* Runs a later step of the same transaction, or stops. Measuring goes in slices of 1.5 s. */
void slw_worker_run (SlwWorker *worker, SlwStep step);

gboolean slw_worker_is_busy (const SlwWorker *worker);

/* The counter of the current transaction, or NULL. */
SlwProgress *slw_worker_get_progress (const SlwWorker *worker);
