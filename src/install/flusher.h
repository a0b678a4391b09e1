/* Keeps the disk writing while a download runs, so that the commit finds little left to flush. */
#pragma once

#include <glib.h>

typedef struct SlwFlusher SlwFlusher;

/* Flushes the filesystem of @fd now and then, on a thread of its own, until it is stopped. */
SlwFlusher *slw_flusher_start (int fd);
void slw_flusher_stop (SlwFlusher *flusher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwFlusher, slw_flusher_stop)
