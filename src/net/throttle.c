#include "net/throttle.h"

/* How much unused time may be saved up. */
#define BURST_SECONDS 0.1

struct SlwThrottle
{
  GMutex mutex;
  guint64 rate;
  double credit;
  gint64 credited_at;
};

SlwThrottle *
slw_throttle_new (void)
{
  SlwThrottle *throttle = g_atomic_rc_box_new0 (SlwThrottle);

  g_mutex_init (&throttle->mutex);
  return throttle;
}

SlwThrottle *
slw_throttle_ref (SlwThrottle *throttle)
{
  return g_atomic_rc_box_acquire (throttle);
}

static void
throttle_clear (gpointer data)
{
  g_mutex_clear (&((SlwThrottle *) data)->mutex);
}

void
slw_throttle_unref (SlwThrottle *throttle)
{
  g_atomic_rc_box_release_full (throttle, throttle_clear);
}

void
slw_throttle_set_rate (SlwThrottle *throttle, guint64 rate)
{
  g_mutex_lock (&throttle->mutex);
  throttle->rate = rate;
  throttle->credit = 0;
  throttle->credited_at = g_get_monotonic_time ();
  g_mutex_unlock (&throttle->mutex);
}

gboolean
slw_throttle_is_limited (SlwThrottle *throttle)
{
  return slw_throttle_get_allowance (throttle) != G_MAXSIZE;
}

gsize
slw_throttle_get_allowance (SlwThrottle *throttle)
{
  gsize allowance = G_MAXSIZE;

  if (throttle == NULL)
    return allowance;

  g_mutex_lock (&throttle->mutex);
  if (throttle->rate > 0)
    {
      gint64 now = g_get_monotonic_time ();
      double rate = (double) throttle->rate;
      double earned = rate * (double) (now - throttle->credited_at) / G_USEC_PER_SEC;
      double burst = MAX (rate * BURST_SECONDS, 1);

      throttle->credit = MIN (throttle->credit + earned, burst);
      throttle->credited_at = now;
      /* Waiting for a fair part of a burst keeps a reader from spinning on single bytes. */
      allowance = throttle->credit >= burst / 8 ? (gsize) throttle->credit : 0;
    }
  g_mutex_unlock (&throttle->mutex);
  return allowance;
}

void
slw_throttle_spend (SlwThrottle *throttle, gsize bytes)
{
  if (throttle == NULL)
    return;

  g_mutex_lock (&throttle->mutex);
  throttle->credit -= (double) bytes;
  g_mutex_unlock (&throttle->mutex);
}
