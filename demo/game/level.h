/* What the demo game loads from its install folder: level.ini and the pictures that it names. The
 * program is the same in every release, so all that a player sees change comes from here. */
#pragma once

#include <gtk/gtk.h>

/* A kind of thing that drifts toward the boat. */
typedef struct
{
  GdkTexture *picture;
  int points; /* negative for a hazard */
} Flotsam;

typedef struct
{
  char *title;
  char *version;
  char *hint;
  double speed; /* of the current, in scene units a second */
  GdkTexture *sea;
  GdkTexture *boat;
  GArray *flotsam; /* Flotsam, at least one */
} Level;

/* Reads from the current folder, and prints the name of each file that it has loaded. Needs no
 * display. */
Level *level_load (GError **error);
void level_free (Level *level);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Level, level_free)
