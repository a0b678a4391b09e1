#include "app/application.h"

#include "app/desktop.h"
#include "app/instance.h"
#include "app/model/paths.h"
#include "app/model/settings.h"
#include "app/network.h"
#include "app/welcome.h"
#include "app/window.h"
#include "config.h"

#include <glib/gi18n-lib.h>

#define EXIT_USAGE 2

struct _SlwApplication
{
  AdwApplication parent_instance;

  GSettingsSchema *schema;
  char *dir;
  SlwGame *game;
  GError *game_error;
  SlwLauncher *launcher;
  gboolean held;
  gboolean reopen; /* it was started again while its last step was ending */
};

G_DEFINE_FINAL_TYPE (SlwApplication, slw_application, ADW_TYPE_APPLICATION)

static const GOptionEntry options[] = {
  { "dir", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Install the game in this folder"), N_("DIR") },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Print the launcher’s version"), NULL },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, "[GAME.ini]" },
  { 0 },
};

static void show_game (SlwApplication *self);

/* A commit that has begun is finished, though the window is gone. */
static void
hold_while_busy (SlwApplication *self)
{
  gboolean busy;

  g_object_get (self->launcher, "busy", &busy, NULL);
  if (busy && !self->held)
    g_application_hold (G_APPLICATION (self));
  else if (!busy && self->held)
    g_application_release (G_APPLICATION (self));
  self->held = busy;

  if (!busy && self->reopen)
    show_game (self);
}

/* Started any sooner, these workers would hold up the first frame: they compete with it for the
 * cores and for the dynamic linker's lock. */
static void
on_first_frame (GdkFrameClock *clock, SlwWindow *window)
{
  SlwApplication *self = SLW_APPLICATION (g_application_get_default ());

  g_signal_handlers_disconnect_by_func (clock, on_first_frame, window);
  slw_network_attach (self->launcher);
  slw_launcher_start (self->launcher, self->dir);
  slw_window_load_banner (window);
}

static void
show_game (SlwApplication *self)
{
  g_autoptr (GSettings) settings = slw_settings_new (self->schema, self->game);
  GtkWindow *window;

  self->reopen = FALSE;
  g_clear_object (&self->launcher);
  self->launcher = slw_launcher_new (self->game, settings);
  g_signal_connect_object (self->launcher, "notify::busy", G_CALLBACK (hold_while_busy), self,
                           G_CONNECT_SWAPPED);

  window = slw_window_new (GTK_APPLICATION (self), self->launcher);
  slw_desktop_attach (window, self->launcher);
  gtk_window_present (window);
  g_signal_connect_object (gtk_widget_get_frame_clock (GTK_WIDGET (window)), "after-paint",
                           G_CALLBACK (on_first_frame), window, 0);
}

static void
on_claimed (GApplication *application, gboolean first)
{
  SlwApplication *self = SLW_APPLICATION (application);
  GtkWindow *welcome = gtk_application_get_active_window (GTK_APPLICATION (self));

  g_set_application_name (self->game->name);
  if (first)
    show_game (self);
  if (welcome != NULL)
    gtk_window_destroy (welcome);
}

void
slw_application_open_game (SlwApplication *self, SlwGame *game)
{
  if (self->game != NULL)
    return;
  self->game = slw_game_ref (game);
  slw_instance_claim (G_APPLICATION (self), game->id, on_claimed);
}

static int
slw_application_handle_local_options (GApplication *application, GVariantDict *given)
{
  SlwApplication *self = SLW_APPLICATION (application);
  g_autofree const char **files = NULL;
  g_autoptr (GError) error = NULL;
  const char *dir;
  const char *file = BRANDED_GAME_FILE;

  if (g_variant_dict_contains (given, "version"))
    {
      g_print ("slipway-launcher %s\n", PACKAGE_VERSION);
      return EXIT_SUCCESS;
    }

  if (g_variant_dict_lookup (given, G_OPTION_REMAINING, "^a&ay", &files) && files[1] != NULL)
    {
      g_printerr ("%s\n", _("Give one game file at most."));
      return EXIT_USAGE;
    }
  if (g_variant_dict_lookup (given, "dir", "^&ay", &dir))
    self->dir = g_canonicalize_filename (dir, NULL);

  self->schema = slw_settings_find_schema (&error);
  if (self->schema == NULL)
    {
      g_printerr ("%s\n", error->message);
      return EXIT_FAILURE;
    }

  /* Only a branded launcher's id stands for one game. The rest are told apart by instance.h. */
  if (files == NULL && file[0] != '\0')
    g_application_set_flags (application, G_APPLICATION_DEFAULT_FLAGS);

  if (files != NULL)
    file = files[0];
  if (file[0] != '\0')
    self->game = slw_game_load (file, &self->game_error);
  if (self->game_error != NULL)
    g_printerr ("%s\n", self->game_error->message);
  return -1;
}

static void
slw_application_activate (GApplication *application)
{
  SlwApplication *self = SLW_APPLICATION (application);
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (self));

  if (window != NULL)
    gtk_window_present (window);
  else if (self->game == NULL)
    gtk_window_present (slw_welcome_new (self, self->game_error));
  else if (self->launcher == NULL)
    slw_instance_claim (application, self->game->id, on_claimed);
  else
    self->reopen = TRUE;
}

/* A bar and some text need no GPU. Cairo shows the first frame sooner, compiles no shaders on the
 * main thread, and leaves the video memory to the game. It is set on the display, since the game
 * would inherit GSK_RENDERER. */
static void
prefer_cairo (GdkDisplay *display)
{
  if (g_getenv ("GSK_RENDERER") == NULL)
    g_object_set_data_full (G_OBJECT (display), "gsk-renderer", g_strdup ("cairo"), g_free);
}

/* After the first frame: a new search path reloads the theme, and X11 renders the icon at once. */
static gboolean
set_icon (gpointer data)
{
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gdk_display_get_default ());
  g_autofree char *icons = slw_paths_dup (SLW_PATH_ICONS);

  if (!gtk_icon_theme_has_icon (theme, APP_ID))
    gtk_icon_theme_add_search_path (theme, icons);

  gtk_window_set_default_icon_name (APP_ID);
  return G_SOURCE_REMOVE;
}

static void
slw_application_startup (GApplication *application)
{
  GtkApplication *self = GTK_APPLICATION (application);

  /* On X11 it becomes the window's class, by which a dock finds the desktop file. */
  g_set_prgname (APP_ID);
  G_APPLICATION_CLASS (slw_application_parent_class)->startup (application);

  prefer_cairo (gdk_display_get_default ());

  g_idle_add_full (G_PRIORITY_LOW, set_icon, NULL, NULL);
  gtk_application_set_accels_for_action (self, "window.close",
                                         (const char *[]){ "<Control>w", "<Control>q", NULL });
  gtk_application_set_accels_for_action (self, "win.preferences",
                                         (const char *[]){ "<Control>comma", NULL });
}

static void
slw_application_finalize (GObject *object)
{
  SlwApplication *self = SLW_APPLICATION (object);

  g_clear_pointer (&self->schema, g_settings_schema_unref);
  g_clear_pointer (&self->game, slw_game_unref);
  g_clear_error (&self->game_error);
  g_clear_object (&self->launcher);
  g_free (self->dir);

  G_OBJECT_CLASS (slw_application_parent_class)->finalize (object);
}

static void
slw_application_class_init (SlwApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = slw_application_finalize;
  application_class->handle_local_options = slw_application_handle_local_options;
  application_class->startup = slw_application_startup;
  application_class->activate = slw_application_activate;
}

static void
slw_application_init (SlwApplication *self)
{
  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_application_set_option_context_summary (G_APPLICATION (self),
                                            _("Installs, updates, repairs and starts a game."));
}

GApplication *
slw_application_new (void)
{
  GApplication *self = g_object_new (SLW_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                                     G_APPLICATION_NON_UNIQUE, NULL);

  g_application_set_resource_base_path (self, SLW_RESOURCE_PATH);
  return self;
}
