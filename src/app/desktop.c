#include "app/desktop.h"

#include "config.h"

#include <glib/gi18n-lib.h>

#define COOKIE_KEY "slw-inhibit-cookie"

static void
on_working_changed (SlwLauncher *launcher, GParamSpec *pspec, GtkWindow *window)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());
  guint cookie = GPOINTER_TO_UINT (g_object_steal_data (G_OBJECT (window), COOKIE_KEY));
  gboolean working;

  if (cookie != 0)
    gtk_application_uninhibit (application, cookie);

  g_object_get (launcher, "working", &working, NULL);
  if (!working)
    return;
  cookie = gtk_application_inhibit (application, window, GTK_APPLICATION_INHIBIT_SUSPEND,
                                    _("A game is being installed or updated"));
  g_object_set_data (G_OBJECT (window), COOKIE_KEY, GUINT_TO_POINTER (cookie));
}

static void
on_percent_changed (SlwLauncher *launcher, GParamSpec *pspec, GApplication *application)
{
  GDBusConnection *bus = g_application_get_dbus_connection (application);
  int percent;

  if (bus == NULL)
    return;

  g_object_get (launcher, "percent", &percent, NULL);
  g_dbus_connection_emit_signal (
      bus, NULL, g_application_get_dbus_object_path (application),
      "com.canonical.Unity.LauncherEntry", "Update",
      g_variant_new_parsed ("(%s, {'progress': <%d>, 'progress-visible': <%b>})",
                            "application://" APP_ID ".desktop", MAX (percent, 0) / 100.0,
                            percent >= 0),
      NULL);
}

static void
on_announce (SlwLauncher *launcher, const char *title, const char *body, GtkWindow *window)
{
  const SlwGame *game = slw_launcher_get_situation (launcher)->game;
  /* Translators: a game's name, and what happened: "Starfall: Download finished". */
  g_autofree char *heading = g_strdup_printf (_("%1$s: %2$s"), game->name, title);
  g_autoptr (GNotification) notification = NULL;

  if (gtk_window_is_active (window))
    return;
  notification = g_notification_new (heading);
  g_notification_set_body (notification, body);
  g_application_send_notification (g_application_get_default (), game->id, notification);
}

void
slw_desktop_attach (GtkWindow *window, SlwLauncher *launcher)
{
  g_signal_connect_object (launcher, "notify::working", G_CALLBACK (on_working_changed), window, 0);
  g_signal_connect_object (launcher, "notify::percent", G_CALLBACK (on_percent_changed),
                           gtk_window_get_application (window), 0);
  g_signal_connect_object (launcher, "announce", G_CALLBACK (on_announce), window, 0);
}
