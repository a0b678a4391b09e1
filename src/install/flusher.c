#include "install/flusher.h"

#include "core/folder.h"

#include <unistd.h>

#define INTERVAL (500 * G_TIME_SPAN_MILLISECOND)

struct SlwFlusher
{
  int fd;
  GThread *thread;
  GAsyncQueue *stop;
};

static gpointer
keep_flushing (gpointer data)
{
  SlwFlusher *flusher = data;

  while (g_async_queue_timeout_pop (flusher->stop, INTERVAL) == NULL)
    syncfs (flusher->fd);

  return NULL;
}

SlwFlusher *
slw_flusher_start (int fd)
{
  SlwFlusher *flusher = g_new0 (SlwFlusher, 1);

  /* The kernel reports a write error once for each open file. With one of its own, this thread
   * leaves the report for the commit. */
  flusher->fd = slw_folder_open (fd, ".", FALSE);
  flusher->stop = g_async_queue_new ();
  flusher->thread = g_thread_new ("slipway-flush", keep_flushing, flusher);

  return flusher;
}

void
slw_flusher_stop (SlwFlusher *flusher)
{
  g_async_queue_push (flusher->stop, flusher);
  g_thread_join (flusher->thread);
  g_async_queue_unref (flusher->stop);
  slw_fd_clear (&flusher->fd);
  g_free (flusher);
}
