/* A main-context source that fires at the time that g_source_set_ready_time() gives it. */
#pragma once

#include <glib.h>

typedef GSource SlwAlarm;

/* Attached to the thread's default context, and not set. @func may be NULL, which only ends the
 * context's wait. It may free the alarm. */
SlwAlarm *slw_alarm_new (GSourceFunc func, gpointer data);

/* Destroys and releases an alarm, or any other source. */
void slw_alarm_free (SlwAlarm *alarm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwAlarm, slw_alarm_free)
