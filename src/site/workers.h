/* The threads that decode, hash and write while the download goes on. */
#pragma once

#include <glib.h>

typedef struct SlwWork SlwWork;
struct SlwWork
{
  /* On a worker. After it has failed once, the rest of the work is not run. */
  gboolean (*run) (SlwWork *work, GError **error);
  gsize scratch_size; /* what run() needs, which is bounded over all workers */
  guint8 *scratch;    /* lent for the length of run() */

  /* For whoever collects the work. */
  void (*done) (SlwWork *work);
  gpointer owner;
  gsize held; /* the downloaded bytes that wait for it */
};

typedef struct SlwWorkers SlwWorkers;

/* @context is woken when there is work to collect. */
SlwWorkers *slw_workers_new (GMainContext *context);

/* All work has been collected. */
void slw_workers_free (SlwWorkers *workers);

void slw_workers_add (SlwWorkers *workers, SlwWork *work);

/* Work that is over, or NULL. */
SlwWork *slw_workers_collect (SlwWorkers *workers);

/* The first failure, or NULL. It lives as long as the workers. */
const GError *slw_workers_get_error (SlwWorkers *workers);
