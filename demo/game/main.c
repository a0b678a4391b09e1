/* Harbor Run, Slipway's demo game. With no display it says what it loaded, and ends. */
#include "voyage.h"

#include <locale.h>

static void
play (const Level *level, const char *title)
{
  GtkWindow *window = GTK_WINDOW (gtk_window_new ());
  GtkWidget *frame = gtk_aspect_frame_new (0.5F, 0.5F, (float) SCENE_WIDTH / SCENE_HEIGHT, FALSE);

  gtk_aspect_frame_set_child (GTK_ASPECT_FRAME (frame), demo_voyage_new (level));
  gtk_window_set_child (window, frame);
  gtk_window_set_title (window, title);
  gtk_window_set_default_size (window, SCENE_WIDTH, SCENE_HEIGHT);
  gtk_window_present (window);

  while (g_list_model_get_n_items (gtk_window_get_toplevels ()) > 0)
    g_main_context_iteration (NULL, TRUE);
}

int
main (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Level) level = NULL;
  g_autofree char *title = NULL;

  setlocale (LC_ALL, "");
  level = level_load (&error);
  if (level == NULL)
    {
      g_printerr ("%s\n", error->message);
      return EXIT_FAILURE;
    }

  title = g_strdup_printf ("%s %s", level->title, level->version);
  g_print ("%s is ready.\n", title);
  if (gtk_init_check ())
    play (level, title);
  return EXIT_SUCCESS;
}
