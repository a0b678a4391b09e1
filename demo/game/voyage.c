#include "voyage.h"

#include <math.h>

#define BOAT_X 150
#define BOAT_SIZE 120
#define FLOTSAM_SIZE 64
#define N_DRIFTERS 7
#define LANE_TOP 270
#define LANE_BOTTOM 470
#define KEY_STEP 40

typedef struct
{
  const Flotsam *kind;
  double x, y;
  gboolean met;
} Drifter;

struct _DemoVoyage
{
  GtkWidget parent_instance;

  const Level *level;
  Drifter drifters[N_DRIFTERS];
  double time;    /* of the last frame, in seconds */
  double boat_y;  /* where it is */
  double course;  /* where the player wants it */
  double shudder; /* 1 just after a collision, fading to 0 */
  int score;
};

G_DEFINE_FINAL_TYPE (DemoVoyage, demo_voyage, GTK_TYPE_WIDGET)

static void
set_adrift (DemoVoyage *self, Drifter *drifter, double x)
{
  GArray *kinds = self->level->flotsam;

  *drifter = (Drifter){
    .kind = &g_array_index (kinds, Flotsam, g_random_int_range (0, kinds->len)),
    .x = x,
    .y = g_random_double_range (LANE_TOP, LANE_BOTTOM),
  };
}

static void
drift (DemoVoyage *self, Drifter *drifter, double seconds)
{
  drifter->x -= self->level->speed * seconds;

  if (drifter->x < -FLOTSAM_SIZE)
    set_adrift (self, drifter, SCENE_WIDTH + FLOTSAM_SIZE);
  else if (!drifter->met && fabs (drifter->x - BOAT_X) < 55
           && fabs (drifter->y - self->boat_y) < 28)
    {
      drifter->met = TRUE;
      self->score = MAX (0, self->score + drifter->kind->points);
      if (drifter->kind->points < 0)
        self->shudder = 1;
    }
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  DemoVoyage *self = DEMO_VOYAGE (widget);
  double now = (double) gdk_frame_clock_get_frame_time (clock) / G_USEC_PER_SEC;
  /* A window that was hidden goes on from where it was. */
  double seconds = MIN (now - self->time, 0.1);

  self->time = now;
  self->boat_y += (self->course - self->boat_y) * 6 * seconds;
  self->shudder = MAX (0, self->shudder - 1.5 * seconds);
  for (int i = 0; i < N_DRIFTERS; i++)
    drift (self, &self->drifters[i], seconds);

  gtk_widget_queue_draw (widget);
  return G_SOURCE_CONTINUE;
}

static void
steer (DemoVoyage *self, double y)
{
  self->course = CLAMP (y, LANE_TOP, LANE_BOTTOM);
}

static gboolean
on_key (DemoVoyage *self, guint key)
{
  if (key != GDK_KEY_Up && key != GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;

  steer (self, self->course + (key == GDK_KEY_Up ? -KEY_STEP : KEY_STEP));
  return GDK_EVENT_STOP;
}

static double
get_scale (DemoVoyage *self)
{
  return (double) gtk_widget_get_height (GTK_WIDGET (self)) / SCENE_HEIGHT;
}

static void
on_motion (DemoVoyage *self, double x, double y)
{
  steer (self, y / get_scale (self));
}

/* Draws a picture afloat, with its waterline at @x and @y. */
static void
draw_afloat (GtkSnapshot *snapshot, GdkTexture *picture, double x, double y, double size,
             double tilt)
{
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (x, y));
  gtk_snapshot_rotate (snapshot, tilt);
  gtk_snapshot_append_texture (snapshot, picture,
                               &GRAPHENE_RECT_INIT (-size / 2, -size * 0.8, size, size));
  gtk_snapshot_restore (snapshot);
}

static void
draw_drifters (DemoVoyage *self, GtkSnapshot *snapshot, gboolean beyond_boat)
{
  for (int i = 0; i < N_DRIFTERS; i++)
    {
      const Drifter *drifter = &self->drifters[i];
      gboolean is_cargo = drifter->kind->points > 0;

      if ((drifter->y < self->boat_y) == beyond_boat && !(is_cargo && drifter->met))
        draw_afloat (snapshot, drifter->kind->picture, drifter->x, drifter->y, FLOTSAM_SIZE,
                     is_cargo ? 8 * sin (self->time * 2 + i) : 0);
    }
}

static void
draw_score (DemoVoyage *self, GtkSnapshot *snapshot)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  g_autofree char *markup = g_markup_printf_escaped ("<span font='Bold 36px'>%d</span>\n%s",
                                                     self->score, self->level->hint);

  pango_layout_set_markup (layout, markup, -1);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (24, 14));
  gtk_snapshot_append_layout (snapshot, layout, &(GdkRGBA){ 1, 1, 1, 1 });
}

static void
demo_voyage_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  DemoVoyage *self = DEMO_VOYAGE (widget);
  double tilt = 3 * sin (self->time * 1.7) + 14 * self->shudder * sin (self->time * 25);

  gtk_snapshot_scale (snapshot, get_scale (self), get_scale (self));
  gtk_snapshot_append_texture (snapshot, self->level->sea,
                               &GRAPHENE_RECT_INIT (0, 0, SCENE_WIDTH, SCENE_HEIGHT));
  draw_drifters (self, snapshot, TRUE);
  draw_afloat (snapshot, self->level->boat, BOAT_X, self->boat_y, BOAT_SIZE, tilt);
  draw_drifters (self, snapshot, FALSE);
  draw_score (self, snapshot);
}

static void
demo_voyage_class_init (DemoVoyageClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = demo_voyage_snapshot;
}

static void
demo_voyage_init (DemoVoyage *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *pointer = gtk_event_controller_motion_new ();

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (pointer, "motion", G_CALLBACK (on_motion), self);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_add_controller (widget, pointer);
  gtk_widget_add_tick_callback (widget, on_tick, NULL, NULL);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
}

GtkWidget *
demo_voyage_new (const Level *level)
{
  DemoVoyage *self = g_object_new (demo_voyage_get_type (), NULL);
  double spacing = (SCENE_WIDTH + 2.0 * FLOTSAM_SIZE) / N_DRIFTERS;

  self->level = level;
  self->boat_y = self->course = (LANE_TOP + LANE_BOTTOM) / 2.0;
  for (int i = 0; i < N_DRIFTERS; i++)
    set_adrift (self, &self->drifters[i], BOAT_X + (i + 2) * spacing);
  return GTK_WIDGET (self);
}
