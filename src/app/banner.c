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

  GdkTexture *texture;
  gboolean loading;
  guint seed;
};

G_DEFINE_FINAL_TYPE (SlwBanner, slw_banner, GTK_TYPE_WIDGET)

static void
decode (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  int width = 0;
  GdkPixbufFormat *format = gdk_pixbuf_get_file_info (path, &width, NULL);
  gboolean scale =
      format != NULL && (width > DECODED_SIZE || gdk_pixbuf_format_is_scalable (format));
  g_autoptr (GdkPixbuf) pixbuf =
      scale ? gdk_pixbuf_new_from_file_at_size (path, DECODED_SIZE, DECODED_SIZE, &error)
            : gdk_pixbuf_new_from_file (path, &error);
  g_autoptr (GdkTexture) decoded = NULL;
  g_autoptr (GBytes) bytes = NULL;
  gsize stride;
  guchar *pixels;
  int height;

  if (pixbuf == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  /* In the renderers' own layout, or the main thread would convert it. */
  decoded = gdk_texture_new_for_pixbuf (pixbuf);
  width = gdk_texture_get_width (decoded);
  height = gdk_texture_get_height (decoded);
  stride = (gsize) width * 4;
  pixels = g_malloc_n (height, stride);
  gdk_texture_download (decoded, pixels, stride);
  bytes = g_bytes_new_take (pixels, height * stride);
  g_task_return_pointer (task,
                         gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, bytes, stride),
                         g_object_unref);
}

static void
on_decoded (GObject *source, GAsyncResult *result, gpointer data)
{
  SlwBanner *self = SLW_BANNER (source);
  g_autoptr (GError) error = NULL;

  self->loading = FALSE;
  self->texture = g_task_propagate_pointer (G_TASK (result), &error);
  if (error != NULL)
    g_warning ("Could not load the banner: %s", error->message);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
slw_banner_set_game (SlwBanner *self, const SlwGame *game)
{
  g_autoptr (GTask) task = NULL;

  self->seed = g_str_hash (game->id);
  if (game->banner == NULL)
    return;

  self->loading = TRUE;
  task = g_task_new (self, NULL, on_decoded, NULL);
  g_task_set_source_tag (task, slw_banner_set_game);
  g_task_set_task_data (task, g_strdup (game->banner), g_free);
  g_task_run_in_thread (task, decode);
}

/* Hues from teal through blue to crimson: the others turn muddy when dark. */
static GdkRGBA
shade (const SlwBanner *self, float turn, float saturation, float value)
{
  float hue = 0.52F + (float) (self->seed % 97) / 97 * 0.36F + turn;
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
draw_landscape (const SlwBanner *self, GtkSnapshot *snapshot, const graphene_rect_t *bounds)
{
  float width = bounds->size.width;
  float height = bounds->size.height;
  GskColorStop sky[] = { { 0, shade (self, 0, 0.75F, 0.36F) },
                         { 1, shade (self, 0.13F, 0.5F, 0.95F) } };
  cairo_t *cr;

  gtk_snapshot_append_linear_gradient (snapshot, bounds, &GRAPHENE_POINT_INIT (0, 0),
                                       &GRAPHENE_POINT_INIT (0, height * 0.62F), sky,
                                       G_N_ELEMENTS (sky));
  cr = gtk_snapshot_append_cairo (snapshot, bounds);
  cairo_arc (cr, width * 0.74, height * 0.47, height * 0.17, 0, 2 * G_PI);
  cairo_set_source_rgba (cr, 1, 0.96, 0.88, 0.85);
  cairo_fill (cr);
  for (int ridge = 0; ridge < N_RIDGES; ridge++)
    draw_ridge (self, cr, ridge, width, height);
  cairo_destroy (cr);
}

static void
draw_picture (const SlwBanner *self, GtkSnapshot *snapshot, const graphene_rect_t *bounds)
{
  float ratio = (float) gdk_paintable_get_intrinsic_aspect_ratio (GDK_PAINTABLE (self->texture));
  float width = MAX (bounds->size.width, bounds->size.height * ratio);
  float height = width / ratio;

  gtk_snapshot_append_texture (snapshot, self->texture,
                               &GRAPHENE_RECT_INIT ((bounds->size.width - width) / 2,
                                                    (bounds->size.height - height) / 2, width,
                                                    height));
}

static void
slw_banner_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SlwBanner *self = SLW_BANNER (widget);
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget));

  if (self->texture != NULL)
    draw_picture (self, snapshot, &bounds);
  else if (!self->loading)
    draw_landscape (self, snapshot, &bounds);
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
slw_banner_dispose (GObject *object)
{
  g_clear_object (&SLW_BANNER (object)->texture);

  G_OBJECT_CLASS (slw_banner_parent_class)->dispose (object);
}

static void
slw_banner_class_init (SlwBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = slw_banner_dispose;
  widget_class->snapshot = slw_banner_snapshot;
  widget_class->get_request_mode = slw_banner_get_request_mode;
  widget_class->measure = slw_banner_measure;
  gtk_widget_class_set_css_name (widget_class, "gamebanner");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
slw_banner_init (SlwBanner *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}
