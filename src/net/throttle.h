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

/* For transfers, which may pass NULL for no limit: how many bytes may be read now, and how many
 * were. */
gboolean slw_throttle_is_limited (SlwThrottle *throttle);
gsize slw_throttle_get_allowance (SlwThrottle *throttle);
void slw_throttle_spend (SlwThrottle *throttle, gsize bytes);
