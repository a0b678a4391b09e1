#include "net/alarm.h"

static gboolean
dispatch (GSource *source, GSourceFunc func, gpointer data)
{
  g_source_set_ready_time (source, -1);
  if (func != NULL)
    func (data);
  return G_SOURCE_CONTINUE;
}

SlwAlarm *
slw_alarm_new (GSourceFunc func, gpointer data)
{
  static GSourceFuncs funcs = { .dispatch = dispatch };
  GSource *source = g_source_new (&funcs, sizeof (GSource));

  g_source_set_callback (source, func, data, NULL);
  g_source_attach (source, g_main_context_get_thread_default ());
  return source;
}

void
slw_alarm_free (SlwAlarm *alarm)
{
  g_source_destroy (alarm);
  g_source_unref (alarm);
}
