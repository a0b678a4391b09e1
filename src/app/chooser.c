#include "app/chooser.h"

#include <glib/gi18n-lib.h>

static void
on_response (GtkNativeDialog *dialog, int response, gpointer data)
{
  SlwChosenFunc chosen = (SlwChosenFunc) data;
  GtkWindow *parent = gtk_native_dialog_get_transient_for (dialog);
  g_autoptr (GFile) file = gtk_file_chooser_get_file (GTK_FILE_CHOOSER (dialog));

  if (response == GTK_RESPONSE_ACCEPT && parent != NULL && file != NULL
      && g_file_peek_path (file) != NULL)
    chosen (parent, g_file_peek_path (file));
  g_object_unref (dialog);
}

void
slw_chooser_show (GtkWindow *parent, const char *title, GtkFileChooserAction action,
                  SlwChosenFunc chosen)
{
  GtkNativeDialog *dialog =
      GTK_NATIVE_DIALOG (gtk_file_chooser_native_new (title, parent, action, _("Select"), NULL));

  gtk_native_dialog_set_modal (dialog, TRUE);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), chosen);
  gtk_native_dialog_show (dialog);
}
