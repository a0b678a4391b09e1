#include "app/banner.h"

#include <math.h>

#define MIN_HEIGHT 150
#define MAX_HEIGHT 420
#define ASPECT_RATIO 3.2
/* Pictures are decoded to fit this: enough for a full screen, and quick to draw. */
#define DECODED_SIZE 1920
#define N_RIDGES 4

struct _SlwBanner
{
  GtkWidget parent_instance;

  cairo_surface_t *picture;
  gboolean loading;
  guint seed;
};

G_DEFINE_FINAL_TYPE (SlwBanner, slw_banner, GTK_TYPE_WIDGET)

static cairo_surface_t *
to_surface (GdkPixbuf *pixbuf)
{
  g_autoptr (GdkTexture) texture = gdk_texture_new_for_pixbuf (pixbuf);
  cairo_surface_t *surface = cairo_image_surface_create (
      CAIRO_FORMAT_ARGB32, gdk_texture_get_width (texture), gdk_texture_get_height (texture));

  gdk_texture_download (texture, cairo_image_surface_get_data (surface),
                        cairo_image_surface_get_stride (surface));
  cairo_surface_mark_dirty (surface);
  return surface;
}

static void
decode (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  g_autoptr (GdkPixbuf) pixbuf =
      gdk_pixbuf_new_from_file_at_size (path, DECODED_SIZE, DECODED_SIZE, &error);

  if (pixbuf != NULL)
    g_task_return_pointer (task, to_surface (pixbuf), (GDestroyNotify) cairo_surface_destroy);
  else
    g_task_return_error (task, error);
}

static void
on_decoded (GObject *source, GAsyncResult *result, gpointer data)
{
  SlwBanner *self = SLW_BANNER (source);
  g_autoptr (GError) error = NULL;

  self->loading = FALSE;
  self->picture = g_task_propagate_pointer (G_TASK (result), &error);
  if (error != NULL)
    g_warning ("Could not load the banner: %s", error->message);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
slw_banner_set_game (SlwBanner *self, const SlwGame *game)
{
  self->seed = g_str_hash (game->id);
  self->loading = game->banner != NULL;
}

void
slw_banner_load (SlwBanner *self, const SlwGame *game)
{
  g_autoptr (GTask) task = NULL;

  if (game->banner == NULL)
    return;

  task = g_task_new (self, NULL, on_decoded, NULL);
  g_task_set_source_tag (task, slw_banner_load);
  g_task_set_task_data (task, g_strdup (game->banner), g_free);
  g_task_run_in_thread (task, decode);
}

/* Hues from blue to crimson: the others turn muddy when dark. */
static GdkRGBA
shade (const SlwBanner *self, float turn, float saturation, float value)
{
  float hue = 0.59F + (float) (self->seed % 97) / 97 * 0.3F + turn;
  GdkRGBA colour = { .alpha = 1 };

  gtk_hsv_to_rgb (hue - floorf (hue), saturation, value, &colour.red, &colour.green, &colour.blue);
  return colour;
}

static void
draw_ridge (const SlwBanner *self, cairo_t *cr, int ridge, double width, double height)
{
  float depth = (float) ridge / (N_RIDGES - 1);
  GdkRGBA colour = shade (self, 0.08F * (1 - depth), 0.55F + 0.2F * depth, 0.62F - 0.44F * depth);
  double phase = self->seed % 61 + ridge * 2.3;

  cairo_move_to (cr, 0, height);
  for (int x = 0; x < width + 8; x += 8)
    {
      double t = x / height * (2.2 - depth);
      double swell = 0.07 * sin (t + phase) + 0.03 * sin (2.3 * t + 1.7 * phase);

      cairo_line_to (cr, x, height * (0.52 + 0.33 * depth + swell));
    }
  cairo_line_to (cr, width, height);
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_fill (cr);
}

static void
draw_landscape (const SlwBanner *self, cairo_t *cr, double width, double height)
{
  cairo_pattern_t *sky = cairo_pattern_create_linear (0, 0, 0, height * 0.62);
  GdkRGBA zenith = shade (self, 0, 0.75F, 0.36F);
  GdkRGBA horizon = shade (self, 0.13F, 0.5F, 0.95F);

  cairo_pattern_add_color_stop_rgb (sky, 0, zenith.red, zenith.green, zenith.blue);
  cairo_pattern_add_color_stop_rgb (sky, 1, horizon.red, horizon.green, horizon.blue);
  cairo_set_source (cr, sky);
  cairo_paint (cr);
  cairo_pattern_destroy (sky);

  cairo_arc (cr, width * 0.74, height * 0.47, height * 0.17, 0, 2 * G_PI);
  cairo_set_source_rgba (cr, 1, 0.96, 0.88, 0.85);
  cairo_fill (cr);
  for (int ridge = 0; ridge < N_RIDGES; ridge++)
    draw_ridge (self, cr, ridge, width, height);
}

static void
draw_picture (cairo_surface_t *picture, cairo_t *cr, double width, double height)
{
  double own_width = cairo_image_surface_get_width (picture);
  double own_height = cairo_image_surface_get_height (picture);
  double scale = MAX (width / own_width, height / own_height);

  cairo_translate (cr, width / 2, height / 2);
  cairo_scale (cr, scale, scale);
  cairo_set_source_surface (cr, picture, -own_width / 2, -own_height / 2);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_PAD);
  /* The good filter is several times slower, and looks no better near the picture's own size. */
  cairo_pattern_set_filter (cairo_get_source (cr),
                            scale > 0.4 ? CAIRO_FILTER_BILINEAR : CAIRO_FILTER_GOOD);
  cairo_paint (cr);
}

/* Not as a texture, which the cairo renderer would copy for every frame of the progress bar. */
static void
slw_banner_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SlwBanner *self = SLW_BANNER (widget);
  int width = gtk_widget_get_width (widget);
  int height = gtk_widget_get_height (widget);
  cairo_t *cr;

  if (self->loading)
    return;

  cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, width, height));
  if (self->picture != NULL)
    draw_picture (self->picture, cr, width, height);
  else
    draw_landscape (self, cr, width, height);
  cairo_destroy (cr);
}

static GtkSizeRequestMode
slw_banner_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
slw_banner_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;
  *minimum = MIN_HEIGHT;
  *natural = CLAMP ((int) (for_size / ASPECT_RATIO), MIN_HEIGHT, MAX_HEIGHT);
}

static void
slw_banner_finalize (GObject *object)
{
  g_clear_pointer (&SLW_BANNER (object)->picture, cairo_surface_destroy);

  G_OBJECT_CLASS (slw_banner_parent_class)->finalize (object);
}

static void
slw_banner_class_init (SlwBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = slw_banner_finalize;
  widget_class->snapshot = slw_banner_snapshot;
  widget_class->get_request_mode = slw_banner_get_request_mode;
  widget_class->measure = slw_banner_measure;
  gtk_widget_class_set_css_name (widget_class, "gamebanner");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
slw_banner_init (SlwBanner *self)
{
}
