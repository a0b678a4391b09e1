#include "site/window.h"

#include <math.h>

#define MIN_THROTTLED_BYTES (256 * 1024)
#define MIN_BYTES (5 * 1024 * 1024)
#define MAX_BYTES (12 * 1024 * 1024)
#define MEMORY_SECONDS 2.0

void
slw_window_count (SlwWindow *window, gsize bytes, gint64 now)
{
  double seconds = (double) (now - window->recent_at) / G_USEC_PER_SEC;

  window->recent = window->recent * exp (-seconds / MEMORY_SECONDS) + (double) bytes;
  window->recent_at = now;
}

guint64
slw_window_get_bytes (const SlwWindow *window, gboolean throttled)
{
  return (guint64) MIN (window->recent + (throttled ? MIN_THROTTLED_BYTES : MIN_BYTES), MAX_BYTES);
}

/* As TCP does: halve on a refusal, and grow by one for each full round of successes. */
void
slw_window_note_busy (SlwWindow *window, guint in_flight)
{
  double half = MAX (in_flight / 2.0, 1);

  window->requests = window->requests > 0 ? MIN (window->requests, half) : half;
}

void
slw_window_note_success (SlwWindow *window)
{
  if (window->requests > 0)
    window->requests += 1 / window->requests;
}

guint
slw_window_get_requests (const SlwWindow *window, guint capacity)
{
  return window->requests > 0 ? MIN ((guint) window->requests, capacity) : capacity;
}
