#include "app/network.h"

#define POLL_SECONDS 2
#define POLL_KEY "slw-network-poll"

static void
on_monitor_changed (GNetworkMonitor *monitor, GParamSpec *pspec, SlwLauncher *launcher)
{
  slw_launcher_set_network (launcher, g_network_monitor_get_network_available (monitor),
                            g_network_monitor_get_network_metered (monitor));
}

static void
on_portal_answered (GObject *bus, GAsyncResult *result, gpointer data)
{
  g_autoptr (SlwLauncher) launcher = data;
  g_autoptr (GVariant) reply =
      g_dbus_connection_call_finish (G_DBUS_CONNECTION (bus), result, NULL);
  g_autoptr (GVariant) status = reply != NULL ? g_variant_get_child_value (reply, 0) : NULL;
  gboolean available;
  gboolean metered;

  if (status != NULL && g_variant_lookup (status, "available", "b", &available)
      && g_variant_lookup (status, "metered", "b", &metered))
    slw_launcher_set_network (launcher, available, metered);
}

static gboolean
ask_portal (gpointer launcher)
{
  GDBusConnection *bus = g_application_get_dbus_connection (g_application_get_default ());

  if (bus != NULL)
    g_dbus_connection_call (
        bus, "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop",
        "org.freedesktop.portal.NetworkMonitor", "GetStatus", NULL, G_VARIANT_TYPE ("(a{sv})"),
        G_DBUS_CALL_FLAGS_NONE, -1, NULL, on_portal_answered, g_object_ref (launcher));
  return G_SOURCE_CONTINUE;
}

static void
stop_polling (gpointer id)
{
  g_source_remove (GPOINTER_TO_UINT (id));
}

/* The portal signals a change of route, but not that a connection has become metered or unmetered.
 * So it is asked, for as long as a download depends on the answer. */
static void
poll_portal_while_needed (SlwLauncher *launcher)
{
  gboolean needed;

  g_object_get (launcher, "minds-metering", &needed, NULL);
  if (needed)
    ask_portal (launcher);
  g_object_set_data_full (
      G_OBJECT (launcher), POLL_KEY,
      needed ? GUINT_TO_POINTER (g_timeout_add_seconds (POLL_SECONDS, ask_portal, launcher)) : NULL,
      needed ? stop_polling : NULL);
}

/* Making the monitor waits for NetworkManager. Its signals still come on the main context. */
static void
make_monitor (GTask *task, gpointer launcher, gpointer data, GCancellable *cancellable)
{
  g_task_return_pointer (task, g_network_monitor_get_default (), NULL);
}

static void
on_monitor_made (GObject *source, GAsyncResult *result, gpointer data)
{
  SlwLauncher *launcher = SLW_LAUNCHER (source);
  GNetworkMonitor *monitor = g_task_propagate_pointer (G_TASK (result), NULL);

  g_signal_connect_object (monitor, "notify", G_CALLBACK (on_monitor_changed), launcher, 0);
  on_monitor_changed (monitor, NULL, launcher);

  if (!g_str_equal (G_OBJECT_TYPE_NAME (monitor), "GNetworkMonitorPortal"))
    return;
  g_signal_connect (launcher, "notify::minds-metering", G_CALLBACK (poll_portal_while_needed),
                    NULL);
  poll_portal_while_needed (launcher);
}

void
slw_network_attach (SlwLauncher *launcher)
{
  g_autoptr (GTask) task = g_task_new (launcher, NULL, on_monitor_made, NULL);

  g_task_set_source_tag (task, slw_network_attach);
  g_task_run_in_thread (task, make_monitor);
}
