#include "app/status-bar.h"

#include "app/application.h"
#include "app/bar-layout.h"
#include "app/model/launcher.h"

/* A smaller move than this is not worth a frame. */
#define SMALLEST_STEP 0.001
#define REDUCED_MOTION "gtk-interface-reduced-motion"

struct _SlwStatusBar
{
  AdwBin parent_instance;

  SlwLauncher *launcher;
  guint tick;
  guint32 answered_at; /* the event time of the last key that presses a button */

  GtkWidget *advice;
  GtkWidget *advice_text;
  GtkWidget *title;
  GtkWidget *progress;
  GtkWidget *primary;
};

G_DEFINE_FINAL_TYPE (SlwStatusBar, slw_status_bar, ADW_TYPE_BIN)

static gboolean
is_set (gpointer self, const char *text)
{
  return text != NULL;
}

static char *
advice_icon (gpointer self, gboolean warning)
{
  return g_strdup (warning ? "dialog-warning-symbolic" : "network-wireless-symbolic");
}

static gboolean
draw_progress (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  SlwStatusBar *self = SLW_STATUS_BAR (widget);
  GtkProgressBar *bar = GTK_PROGRESS_BAR (self->progress);
  double reading = slw_launcher_get_situation (self->launcher)->reading.fraction;
  double fraction =
      clock != NULL ? slw_launcher_ease (self->launcher, g_get_monotonic_time ()) : reading;
  double drawn = gtk_progress_bar_get_fraction (bar);

  /* A pause draws the reading itself, and the easing then has to catch up. */
  if (fraction < drawn && drawn <= reading)
    return G_SOURCE_CONTINUE;

  if (ABS (fraction - drawn) >= SMALLEST_STEP)
    gtk_progress_bar_set_fraction (bar, fraction);
  return G_SOURCE_CONTINUE;
}

/* Since 4.22, GTK has a setting for this beside the one that turns all animations off. */
static gboolean
wants_reduced_motion (GtkWidget *widget)
{
  GtkSettings *settings = gtk_widget_get_settings (widget);
  int reduced = 0;

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (settings), REDUCED_MOTION) != NULL)
    g_object_get (settings, REDUCED_MOTION, &reduced, NULL);
  return reduced != 0 || !adw_get_enable_animations (widget);
}

/* The frame clock runs only while the bar moves, and not at all with reduced motion. */
static void
update_progress (SlwStatusBar *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean has_progress;
  gboolean working;
  gboolean animate;

  g_object_get (self->launcher, "has-progress", &has_progress, "working", &working, NULL);
  animate = has_progress && working && !wants_reduced_motion (widget);

  if (animate && self->tick == 0)
    self->tick = gtk_widget_add_tick_callback (widget, draw_progress, NULL, NULL);
  if (animate)
    return;

  if (self->tick != 0)
    gtk_widget_remove_tick_callback (widget, self->tick);
  self->tick = 0;
  draw_progress (widget, NULL, NULL);
}

static void
set_style (GtkWidget *widget, const char *name, gboolean on)
{
  if (on)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}

static void
on_launcher_changed (SlwStatusBar *self)
{
  const SlwSituation *situation = slw_launcher_get_situation (self->launcher);
  gboolean warning;
  gboolean working;

  g_object_get (self->launcher, "wifi-warning", &warning, "working", &working, NULL);
  set_style (self->advice, "metered", warning);
  set_style (self->progress, "held", !working);
  set_style (self->primary, "suggested-action",
             !slw_situation_allows (situation, SLW_COMMAND_PAUSE));
  update_progress (self);
}

/* An insensitive button loses the focus, so the primary one takes it back whenever it has something
 * new to do. An open menu keeps it. */
static void
on_primary_changed (SlwStatusBar *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  if (root != NULL
      && (focus == NULL || gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) == NULL
          || !gtk_widget_get_mapped (focus)))
    gtk_widget_grab_focus (self->primary);
}

/* By the second half of a double click, Download Later has become Continue Anyway, and Download
 * Anyway has become Cancel. */
static void
on_pressed (GtkGesture *gesture, int n_press, double x, double y, gpointer data)
{
  if (n_press > 1)
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

/* The same for a key that is pressed twice. */
static gboolean
on_key_pressed (GtkEventController *keys, guint key, guint code, GdkModifierType state,
                SlwStatusBar *self)
{
  guint32 previous = self->answered_at;
  int interval;

  if (key != GDK_KEY_Return && key != GDK_KEY_KP_Enter && key != GDK_KEY_space)
    return GDK_EVENT_PROPAGATE;

  g_object_get (gtk_settings_get_default (), "gtk-double-click-time", &interval, NULL);
  self->answered_at = gtk_event_controller_get_current_event_time (keys);
  return previous != 0 && self->answered_at - previous < (guint32) interval;
}

static void
slw_status_bar_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_object (value, SLW_STATUS_BAR (object)->launcher);
}

static void
slw_status_bar_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SlwStatusBar *self = SLW_STATUS_BAR (object);

  g_return_if_fail (self->launcher == NULL);

  self->launcher = g_value_dup_object (value);
  g_signal_connect_object (self->launcher, "notify", G_CALLBACK (on_launcher_changed), self,
                           G_CONNECT_SWAPPED);
  on_launcher_changed (self);
}

static void
slw_status_bar_dispose (GObject *object)
{
  SlwStatusBar *self = SLW_STATUS_BAR (object);

  if (self->launcher != NULL)
    g_signal_handlers_disconnect_by_data (self->launcher, self);
  g_clear_object (&self->launcher);

  G_OBJECT_CLASS (slw_status_bar_parent_class)->dispose (object);
}

static void
slw_status_bar_class_init (SlwStatusBarClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = slw_status_bar_get_property;
  object_class->set_property = slw_status_bar_set_property;
  object_class->dispose = slw_status_bar_dispose;
  g_object_class_install_property (
      object_class, 1,
      g_param_spec_object ("launcher", NULL, NULL, SLW_TYPE_LAUNCHER,
                           G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  g_type_ensure (SLW_TYPE_BAR_LAYOUT);
  gtk_widget_class_set_css_name (widget_class, "statusarea");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, SLW_RESOURCE_PATH "/status-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, SlwStatusBar, advice);
  gtk_widget_class_bind_template_child (widget_class, SlwStatusBar, advice_text);
  gtk_widget_class_bind_template_child (widget_class, SlwStatusBar, title);
  gtk_widget_class_bind_template_child (widget_class, SlwStatusBar, progress);
  gtk_widget_class_bind_template_child (widget_class, SlwStatusBar, primary);
  gtk_widget_class_bind_template_callback (widget_class, is_set);
  gtk_widget_class_bind_template_callback (widget_class, advice_icon);
  gtk_widget_class_bind_template_callback (widget_class, on_primary_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
slw_status_bar_init (SlwStatusBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  /* A screen reader then says what the button would agree to. */
  gtk_accessible_update_relation (GTK_ACCESSIBLE (self->primary),
                                  GTK_ACCESSIBLE_RELATION_DESCRIBED_BY, self->title,
                                  self->advice_text, NULL, -1);
}
