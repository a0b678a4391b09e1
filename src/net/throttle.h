/* A download speed limit that a front end may change while transfers run. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct SlwThrottle SlwThrottle;

SlwThrottle *slw_throttle_new (void);
SlwThrottle *slw_throttle_ref (SlwThrottle *throttle);
void slw_throttle_unref (SlwThrottle *throttle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwThrottle, slw_throttle_unref)

/* In bytes a second; 0 lifts the limit. */
void slw_throttle_set_rate (SlwThrottle *throttle, guint64 rate);
