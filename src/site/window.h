/* How much to ask for at once. No I/O, and no clock of its own.
 *
 * The bytes that were asked for and are not yet stored are about what arrived in the last two
 * seconds. So a fast link stays full, a pause on a slow one wastes little, and memory is bounded
 * even where a reply cannot be held back. The number of requests falls while a server is busy. */
#pragma once

#include <glib.h>

/* Start with all zeros. */
typedef struct
{
  double recent;
  gint64 recent_at;
  double requests; /* 0: as many as the client can carry */
} SlwWindow;

void slw_window_count (SlwWindow *window, gsize bytes, gint64 now);
guint64 slw_window_get_bytes (const SlwWindow *window, gboolean throttled);

void slw_window_note_busy (SlwWindow *window, guint in_flight);
void slw_window_note_success (SlwWindow *window);
guint slw_window_get_requests (const SlwWindow *window, guint capacity);
