#include "app/instance.h"

/* DBUS_NAME_FLAG_DO_NOT_QUEUE and DBUS_REQUEST_NAME_REPLY_EXISTS, of the D-Bus specification. */
#define DO_NOT_QUEUE 4
#define REPLY_EXISTS 3

typedef struct
{
  GApplication *application;
  char *name;
  SlwClaimFunc done;
} Claim;

static void
finish (Claim *claim, gboolean first)
{
  claim->done (claim->application, first);
  g_application_release (claim->application);
  g_free (claim->name);
  g_free (claim);
}

static void
on_raised (GObject *bus, GAsyncResult *result, gpointer claim)
{
  g_autoptr (GVariant) reply =
      g_dbus_connection_call_finish (G_DBUS_CONNECTION (bus), result, NULL);

  /* The other one may have just ended. */
  finish (claim, reply == NULL);
}

static void
on_requested (GObject *source, GAsyncResult *result, gpointer data)
{
  Claim *claim = data;
  GDBusConnection *bus = G_DBUS_CONNECTION (source);
  g_autoptr (GVariant) reply = g_dbus_connection_call_finish (bus, result, NULL);
  g_auto (GVariantBuilder) platform = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  guint32 answer = 0;

  if (reply != NULL)
    g_variant_get (reply, "(u)", &answer);
  if (answer != REPLY_EXISTS)
    {
      finish (claim, TRUE);
      return;
    }

  /* This carries the activation token, without which a Wayland compositor raises no window. */
  G_APPLICATION_GET_CLASS (claim->application)->add_platform_data (claim->application, &platform);
  g_dbus_connection_call (bus, claim->name, g_application_get_dbus_object_path (claim->application),
                          "org.freedesktop.Application", "Activate",
                          g_variant_new ("(a{sv})", &platform), NULL,
                          G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, NULL, on_raised, claim);
}

void
slw_instance_claim (GApplication *application, const char *game_id, SlwClaimFunc done)
{
  GDBusConnection *bus = g_application_get_dbus_connection (application);
  /* An id may have characters that a bus name may not. */
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA1, game_id, -1);
  Claim *claim;

  if (bus == NULL)
    {
      done (application, TRUE);
      return;
    }

  claim = g_new (Claim, 1);
  *claim = (Claim){
    .application = application,
    .name = g_strconcat (g_application_get_application_id (application), ".Game", digest, NULL),
    .done = done,
  };
  g_application_hold (application);
  g_dbus_connection_call (bus, "org.freedesktop.DBus", "/org/freedesktop/DBus",
                          "org.freedesktop.DBus", "RequestName",
                          g_variant_new ("(su)", claim->name, DO_NOT_QUEUE), G_VARIANT_TYPE ("(u)"),
                          G_DBUS_CALL_FLAGS_NONE, -1, NULL, on_requested, claim);
}
