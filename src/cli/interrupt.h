/* Turns Ctrl-C and SIGTERM into a cancellation. A second signal ends the process at once. */
#pragma once

#include <gio/gio.h>

/* Call it once. The cancellable lives as long as the process. */
GCancellable *slw_interrupt_watch (void);

/* The signal that cancelled it, or 0. */
int slw_interrupt_get_signal (void);
