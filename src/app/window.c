#include "app/window.h"

#include "app/application.h"
#include "app/banner.h"
#include "app/page.h"
#include "app/status-bar.h"
#include "app/window-actions.h"

struct _SlwWindow
{
  AdwApplicationWindow parent_instance;

  SlwLauncher *launcher;

  AdwToastOverlay *toasts;
  SlwBanner *banner;
  GtkMenuButton *menu_button;
  SlwPage *page;
  SlwStatusBar *status_bar;
};

G_DEFINE_FINAL_TYPE (SlwWindow, slw_window, ADW_TYPE_APPLICATION_WINDOW)

static gboolean
has_dialog (GtkWindow *window)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *other = windows; other != NULL; other = other->next)
    if (gtk_window_get_transient_for (other->data) == window
        && gtk_widget_get_visible (other->data))
      return TRUE;
  return FALSE;
}

/* A dialog would be left on its own, and later block the window from behind it. */
static void
on_hidden_changed (SlwWindow *self)
{
  gboolean hidden;

  g_object_get (self->launcher, "hidden", &hidden, NULL);
  if (!hidden)
    gtk_window_present (GTK_WINDOW (self));
  else if (!has_dialog (GTK_WINDOW (self)))
    gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

/* Built when it is first opened, which keeps it out of the time to the first frame. */
static void
create_menu (GtkMenuButton *button, gpointer data)
{
  g_autoptr (GtkBuilder) builder = NULL;

  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;
  builder = gtk_builder_new_from_resource (SLW_RESOURCE_PATH "/menu.ui");
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (gtk_builder_get_object (builder, "menu")));
}

static gboolean
slw_window_close_request (GtkWindow *window)
{
  SlwWindow *self = SLW_WINDOW (window);

  g_signal_handlers_disconnect_by_func (self->launcher, on_hidden_changed, self);
  slw_launcher_close (self->launcher);
  return GTK_WINDOW_CLASS (slw_window_parent_class)->close_request (window);
}

static void
slw_window_finalize (GObject *object)
{
  g_object_unref (SLW_WINDOW (object)->launcher);

  G_OBJECT_CLASS (slw_window_parent_class)->finalize (object);
}

static void
slw_window_class_init (SlwWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = slw_window_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = slw_window_close_request;

  g_type_ensure (SLW_TYPE_BANNER);
  g_type_ensure (SLW_TYPE_PAGE);
  g_type_ensure (SLW_TYPE_STATUS_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, SLW_RESOURCE_PATH "/window.ui");
  gtk_widget_class_bind_template_child (widget_class, SlwWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, SlwWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, SlwWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, SlwWindow, page);
  gtk_widget_class_bind_template_child (widget_class, SlwWindow, status_bar);
}

static void
slw_window_init (SlwWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->menu_button, create_menu, NULL, NULL);
}

GtkWindow *
slw_window_new (GtkApplication *application, SlwLauncher *launcher)
{
  const SlwGame *game = slw_launcher_get_situation (launcher)->game;
  SlwWindow *self =
      g_object_new (SLW_TYPE_WINDOW, "application", application, "title", game->name, NULL);

  self->launcher = g_object_ref (launcher);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "launcher",
                                  slw_launcher_get_actions (launcher));
  slw_window_add_actions (self);
  slw_banner_set_game (self->banner, game);
  slw_page_follow (self->page, launcher);
  g_object_set (self->status_bar, "launcher", launcher, NULL);
  g_signal_connect_object (launcher, "notify::hidden", G_CALLBACK (on_hidden_changed), self,
                           G_CONNECT_SWAPPED);
  return GTK_WINDOW (self);
}

void
slw_window_load_banner (SlwWindow *self)
{
  slw_banner_load (self->banner, slw_launcher_get_situation (self->launcher)->game);
}

SlwLauncher *
slw_window_get_launcher (SlwWindow *self)
{
  return self->launcher;
}

void
slw_window_toast (SlwWindow *self, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_toast_overlay_add_toast (self->toasts, adw_toast_new (markup));
}
