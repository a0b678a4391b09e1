#include "app/welcome.h"

#include "app/chooser.h"
#include "app/model/paths.h"
#include "config.h"
#include "core/text.h"

#include <glib/gi18n-lib.h>

struct _SlwWelcome
{
  AdwApplicationWindow parent_instance;

  AdwStatusPage *page;
  GtkWidget *demo_button;
  GtkWidget *open_button;
};

G_DEFINE_FINAL_TYPE (SlwWelcome, slw_welcome, ADW_TYPE_APPLICATION_WINDOW)

static void
suggest_opening (SlwWelcome *self)
{
  /* First, since GTK moves the focus on from a widget that is hidden while it has it. */
  gtk_window_set_focus (GTK_WINDOW (self), self->open_button);
  gtk_widget_set_visible (self->demo_button, FALSE);
  gtk_widget_add_css_class (self->open_button, "suggested-action");
}

static void
show_error (SlwWelcome *self, const GError *error)
{
  g_autofree char *text = slw_text_printable (error->message);
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_status_page_set_title (self->page, _("The Game File Cannot Be Used"));
  adw_status_page_set_description (self->page, markup);
  adw_status_page_set_icon_name (self->page, "dialog-warning-symbolic");
  suggest_opening (self);
}

static void
load (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  SlwGame *game = slw_game_load (path, &error);

  if (game != NULL)
    g_task_return_pointer (task, game, (GDestroyNotify) slw_game_unref);
  else
    g_task_return_error (task, error);
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer data)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (source));
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwGame) game = g_task_propagate_pointer (G_TASK (result), &error);

  if (application == NULL)
    return;
  if (game != NULL)
    slw_application_open_game (SLW_APPLICATION (application), game);
  else
    show_error (SLW_WELCOME (source), error);
}

static void
open_game_file (GtkWindow *self, const char *path)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, on_loaded, NULL);

  g_task_set_source_tag (task, open_game_file);
  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, load);
}

static void
on_demo_clicked (GtkWindow *self)
{
  g_autofree char *path = slw_paths_dup (SLW_PATH_DEMO_GAME);

  open_game_file (self, path);
}

static void
on_open_clicked (GtkWindow *self)
{
  slw_chooser_show (self, _("Open a Game File"), GTK_FILE_CHOOSER_ACTION_OPEN, open_game_file);
}

static void
on_demo_found (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (SlwWelcome) self = data;
  g_autoptr (GFileInfo) info = g_file_query_info_finish (G_FILE (file), result, NULL);

  if (info == NULL && gtk_window_get_application (GTK_WINDOW (self)) != NULL)
    suggest_opening (self);
}

static void
slw_welcome_class_init (SlwWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, SLW_RESOURCE_PATH "/welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, SlwWelcome, page);
  gtk_widget_class_bind_template_child (widget_class, SlwWelcome, demo_button);
  gtk_widget_class_bind_template_child (widget_class, SlwWelcome, open_button);
  gtk_widget_class_bind_template_callback (widget_class, on_demo_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_open_clicked);
}

static void
slw_welcome_init (SlwWelcome *self)
{
  g_autofree char *path = slw_paths_dup (SLW_PATH_DEMO_GAME);
  g_autoptr (GFile) demo = g_file_new_for_path (path);

  gtk_widget_init_template (GTK_WIDGET (self));
  adw_status_page_set_icon_name (self->page, APP_ID);
  gtk_window_set_focus (GTK_WINDOW (self), self->demo_button);
  g_file_query_info_async (demo, G_FILE_ATTRIBUTE_STANDARD_TYPE, G_FILE_QUERY_INFO_NONE,
                           G_PRIORITY_DEFAULT, NULL, on_demo_found, g_object_ref (self));
}

GtkWindow *
slw_welcome_new (SlwApplication *application, const GError *error)
{
  SlwWelcome *self = g_object_new (SLW_TYPE_WELCOME, "application", application, NULL);

  if (error != NULL)
    show_error (self, error);
  return GTK_WINDOW (self);
}
