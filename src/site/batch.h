/* Runs jobs side by side until all are over. A job gets one object, or a part of one, in as many
 * attempts as the retry policy allows. The batch decides when and where each attempt is made; a
 * job's class says what to ask for and what to do with the bytes. */
#pragma once

#include "net/transfer.h"
#include "site/retry.h"
#include "site/site-private.h"
#include "site/window.h"
#include "site/workers.h"

typedef struct SlwBatch SlwBatch;
typedef struct SlwJob SlwJob;

typedef enum
{
  SLW_JOB_ASK,     /* make an attempt; it counts as a retry if the job's error is set */
  SLW_JOB_WORKING, /* work was added */
  SLW_JOB_DONE,
} SlwJobState;

/* All of these run on the batch's thread. */
typedef struct
{
  /* Called at the start, and whenever the job has neither a transfer nor work. It may set, replace
   * or clear the error that the transfer left. */
  SlwJobState (*settle) (SlwJob *job);

  /* Fills in what is particular to the job. */
  void (*ask) (SlwJob *job, SlwRequest *request);

  /* As for SlwTransferFuncs. They may set the job's error. */
  gboolean (*replied) (SlwJob *job, const SlwReply *reply);
  gboolean (*received) (SlwJob *job, const guint8 *bytes, gsize size);

  /* Frees the job. @failure is why it was given up; NULL if it is done, or was stopped. */
  void (*finish) (SlwJob *job, const GError *failure);
} SlwJobClass;

struct SlwJob
{
  /* For the class to set. */
  const SlwJobClass *class;
  const char *address; /* NULL for the feed itself */
  guint64 weight;      /* the bytes that it has asked for or holds; see slw_job_set_weight() */
  GError *error;
  guint64 gain;           /* the bytes of new ground that this attempt covered */
  gboolean whole;         /* ranges are no use, so the batch asks for none */
  gboolean keep_encoding; /* the batch guesses this, and changes its mind after a bad copy */
  gboolean unverified;    /* nothing would show a change of mind to be wrong, so there is none */

  /* For the class to read. */
  SlwBatch *batch;
  SlwRetry retry; /* the class may set bad_copies */
  guint status;   /* of the last reply */

  GList link;
  SlwTransfer *transfer;
  guint n_work;
  gint64 ready_at;
  guint64 asked_offset;
  gboolean asked_before;
  gboolean paused;
  gboolean stalled;
  gboolean gzipped;
  gboolean is_html;
};

struct SlwBatch
{
  /* For the caller to set. next() gives a new job, or NULL if there is none for now. */
  SlwSite *site;
  SlwJob *(*next) (SlwBatch *batch);
  gint64 deadline;   /* in monotonic time, at which jobs are stopped; or 0 */
  gboolean thorough; /* a web page is one object's fault, not a sign of a portal */
  GCancellable *cancellable;

  SlwLine *line;
  SlwWorkers *workers;
  SlwWindow window;
  GQueue jobs;
  GQueue waiting; /* for their next attempt, soonest first */
  guint n_transfers;
  guint64 load;    /* the jobs' weights */
  guint64 backlog; /* what their work holds */
  gboolean congested;
  gboolean stopping;
  gboolean unreachable; /* so no new job is started, unless one that runs succeeds */
  GError *error;        /* of the first job that was given up */
};

/* Blocks. Fails if a job was given up or a worker failed, but not for the deadline. */
gboolean slw_batch_run (SlwBatch *batch, GError **error);

/* For classes. */
void slw_job_add_work (SlwJob *job, SlwWork *work);
void slw_job_set_weight (SlwJob *job, guint64 weight);
void slw_job_set_paused (SlwJob *job, gboolean paused);

/* Where the job's next or last attempt goes, for messages. */
char *slw_job_describe (SlwJob *job);

/* Sets the job's error, in place of any other, for bytes that are not the object's. */
void slw_job_reject (SlwJob *job);

/* For the batch. */
void slw_job_begin (SlwJob *job, SlwBatch *batch);
void slw_job_ask (SlwJob *job);
void slw_job_collect (SlwWork *work);
void slw_job_stop (SlwJob *job);
