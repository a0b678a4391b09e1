/* The progress bar on stderr. It is drawn only on a terminal, by a thread of its own, so that the
 * caller can block. There is one at a time. */
#pragma once

#include <stdio.h>

#include "core/progress.h"

typedef struct SlwBar SlwBar;

/* Follows @progress until it is stopped, which erases it. NULL where there is no terminal. */
SlwBar *slw_bar_start (SlwProgress *progress);
void slw_bar_stop (SlwBar *bar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwBar, slw_bar_stop)

/* Writes UTF-8 @text without mixing it up with a bar. Any thread. */
void slw_bar_print_above (FILE *stream, const char *text);
