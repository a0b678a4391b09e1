#include "app/window-actions.h"

#include "app/chooser.h"
#include "app/preferences.h"
#include "config.h"

#include <glib/gi18n-lib.h>

static const SlwSituation *
situation_of (SlwWindow *window)
{
  return slw_launcher_get_situation (slw_window_get_launcher (window));
}

static void
show_folder (SlwWindow *window, const char *path)
{
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

  gtk_show_uri (GTK_WINDOW (window), uri, GDK_CURRENT_TIME);
}

static void
open_folder (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  show_folder (window, situation_of (window)->dir);
}

static void
open_set_aside (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  show_folder (window, situation_of (window)->set_aside_dir);
}

static void
get_help (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  gtk_show_uri (window, situation_of (window)->game->support_url, GDK_CURRENT_TIME);
}

static void
on_report_built (GObject *launcher, GAsyncResult *result, gpointer data)
{
  g_autoptr (SlwWindow) window = data;
  g_autofree char *report = slw_launcher_build_report_finish (SLW_LAUNCHER (launcher), result);

  if (!gtk_widget_get_realized (GTK_WIDGET (window)))
    return;
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (window)), report);
  slw_window_toast (window, _("Support report copied"));
}

static void
copy_report (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  slw_launcher_build_report (slw_window_get_launcher (window), on_report_built,
                             g_object_ref (window));
}

static void
on_folder_chosen (GtkWindow *window, const char *path)
{
  slw_launcher_choose_dir (slw_window_get_launcher (SLW_WINDOW (window)), path);
}

static void
choose_folder (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  slw_chooser_show (window, _("Choose Where to Install"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                    on_folder_chosen);
}

static void
show_preferences (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  gtk_window_present (slw_preferences_new (window, slw_window_get_launcher (window)));
}

static void
on_uninstall_confirmed (GtkWidget *window)
{
  gtk_widget_activate_action (window, slw_command_get_action (SLW_COMMAND_UNINSTALL), NULL);
}

/* A download may end, and start the game, while the question is open. */
static void
on_uninstall_enabled (GAction *action, GParamSpec *pspec, AdwMessageDialog *dialog)
{
  adw_message_dialog_set_response_enabled (dialog, "uninstall", g_action_get_enabled (action));
}

static void
confirm_uninstall (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      window, NULL,
      _("The game’s files will be removed. Your saves, mods and other files of your own will be kept.")));

  adw_message_dialog_format_heading (dialog, _("Uninstall %s?"), situation_of (window)->game->name);
  adw_message_dialog_add_responses (dialog, "cancel", _("Cancel"), "uninstall", _("Uninstall"),
                                    NULL);
  adw_message_dialog_set_response_appearance (dialog, "uninstall", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response (dialog, "cancel");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect_object (dialog, "response::uninstall", G_CALLBACK (on_uninstall_confirmed),
                           window, G_CONNECT_SWAPPED);
  g_signal_connect_object (action, "notify::enabled", G_CALLBACK (on_uninstall_enabled), dialog, 0);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const SlwGame *game = situation_of (window)->game;
  /* Translators: %s is the game's name. */
  g_autofree char *name = g_strdup_printf (_("%s Launcher"), game->name);

  adw_show_about_window (window, "application-name", name, "application-icon", APP_ID,
                         "developer-name", _("Made with Slipway"), "version", PACKAGE_VERSION,
                         "license-type", GTK_LICENSE_MIT_X11, "support-url",
                         game->support_url != NULL ? game->support_url : "", NULL);
}

static const GActionEntry entries[] = {
  { .name = "open-folder", .activate = open_folder },
  { .name = "open-set-aside", .activate = open_set_aside },
  { .name = "help", .activate = get_help },
  { .name = "copy-report", .activate = copy_report },
  { .name = "choose-folder", .activate = choose_folder },
  { .name = "preferences", .activate = show_preferences },
  { .name = "uninstall", .activate = confirm_uninstall },
  { .name = "about", .activate = show_about },
};

static void
enable (SlwWindow *window, const char *name, gboolean enabled)
{
  GAction *action = g_action_map_lookup_action (G_ACTION_MAP (window), name);

  /* A window that is being destroyed has lost its actions. */
  if (action != NULL)
    g_simple_action_set_enabled (G_SIMPLE_ACTION (action), enabled);
}

static void
update (SlwWindow *window)
{
  const SlwSituation *situation = situation_of (window);

  enable (window, "open-folder", situation->installed);
  enable (window, "open-set-aside", situation->set_aside_dir != NULL);
  enable (window, "help", situation->game->support_url != NULL);
  enable (window, "copy-report", situation->dir != NULL);
  enable (window, "choose-folder",
          !situation->installed && !slw_situation_is_under_way (situation));
  enable (window, "uninstall", slw_situation_allows (situation, SLW_COMMAND_UNINSTALL));
}

void
slw_window_add_actions (SlwWindow *window)
{
  g_action_map_add_action_entries (G_ACTION_MAP (window), entries, G_N_ELEMENTS (entries), window);
  g_signal_connect_object (slw_window_get_launcher (window), "notify", G_CALLBACK (update), window,
                           G_CONNECT_SWAPPED);
  update (window);
}
