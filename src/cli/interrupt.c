#include "cli/interrupt.h"

#include <semaphore.h>
#include <signal.h>

static GCancellable *cancellable;
static sem_t arrived;
static int caught;

static void
on_signal (int number)
{
  g_atomic_int_set (&caught, number);
  sem_post (&arrived);
}

/* Cancelling takes locks and runs callbacks, which a signal handler must not do. */
static gpointer
wait_for_signal (gpointer data)
{
  while (sem_wait (&arrived) != 0)
    continue;
  g_cancellable_cancel (cancellable);
  return NULL;
}

GCancellable *
slw_interrupt_watch (void)
{
  struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART | SA_RESETHAND };

  cancellable = g_cancellable_new ();
  sem_init (&arrived, 0, 0);
  g_thread_unref (g_thread_new ("interrupt", wait_for_signal, NULL));
  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
  return cancellable;
}

int
slw_interrupt_get_signal (void)
{
  return g_atomic_int_get (&caught);
}
