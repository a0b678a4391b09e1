#include "app/preferences.h"

#include "app/application.h"
#include "core/text.h"

#include <glib/gi18n-lib.h>

struct _SlwPreferences
{
  AdwPreferencesWindow parent_instance;

  SlwLauncher *launcher;
  GPtrArray *switches; /* one a component, named by its id */
  gboolean showing;    /* changes come from the launcher, not from the player */

  GtkAdjustment *speed_limit;
  GtkWidget *launch_options;
  GtkWidget *start_when_ready;
  GtkWidget *release;
  AdwComboRow *channel;
  AdwComboRow *version;
  AdwPreferencesGroup *components;
};

G_DEFINE_FINAL_TYPE (SlwPreferences, slw_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static const SlwSummary *
get_choices (SlwPreferences *self)
{
  const SlwSummary *summary;

  g_object_get (self->launcher, "choices", &summary, NULL);
  return summary;
}

static void
on_channel_selected (SlwPreferences *self)
{
  guint selected = adw_combo_row_get_selected (self->channel);

  /* A version belongs to its channel. */
  if (!self->showing && selected < g_strv_length (get_choices (self)->channels))
    slw_launcher_choose (self->launcher, SLW_CHOOSE_CHANNEL | SLW_CHOOSE_VERSION,
                         &(SlwChoice){ .channel = get_choices (self)->channels[selected] });
}

static void
on_version_selected (SlwPreferences *self)
{
  guint selected = adw_combo_row_get_selected (self->version);

  if (!self->showing && selected <= g_strv_length (get_choices (self)->versions))
    slw_launcher_choose (self->launcher, SLW_CHOOSE_VERSION,
                         &(SlwChoice){ .version = selected > 0
                                                      ? get_choices (self)->versions[selected - 1]
                                                      : NULL });
}

static void
on_component_toggled (SlwPreferences *self)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  g_auto (SlwChoice) choice = { 0 };

  if (self->showing)
    return;

  for (guint i = 0; i < self->switches->len; i++)
    if (gtk_switch_get_active (self->switches->pdata[i]))
      g_strv_builder_add (ids, gtk_widget_get_name (self->switches->pdata[i]));
  choice.components = g_strv_builder_end (ids);
  slw_launcher_choose (self->launcher, SLW_CHOOSE_COMPONENTS, &choice);
}

/* Lists @first, if given, and then @names. Shows the row only if that leaves a choice. */
static void
show_list (AdwComboRow *row, const char *first, GStrv names, const char *current)
{
  g_autoptr (GtkStringList) list = gtk_string_list_new ((const char *[]){ first, NULL });
  guint n = first != NULL ? 1 : 0;
  guint selected = 0;

  for (gsize i = 0; names[i] != NULL; i++, n++)
    {
      gtk_string_list_take (list, slw_text_printable (names[i]));
      if (g_strcmp0 (names[i], current) == 0)
        selected = n;
    }
  adw_combo_row_set_model (row, G_LIST_MODEL (list));
  adw_combo_row_set_selected (row, selected);
  gtk_widget_set_visible (GTK_WIDGET (row), n > 1);
}

static GtkWidget *
row_of (GtkWidget *toggle)
{
  return gtk_widget_get_ancestor (toggle, ADW_TYPE_ACTION_ROW);
}

static void
add_component_row (SlwPreferences *self)
{
  GtkWidget *toggle = g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
  AdwActionRow *row = ADW_ACTION_ROW (adw_action_row_new ());

  adw_preferences_row_set_use_markup (ADW_PREFERENCES_ROW (row), FALSE);
  adw_action_row_add_suffix (row, toggle);
  adw_action_row_set_activatable_widget (row, toggle);
  adw_preferences_group_add (self->components, GTK_WIDGET (row));
  g_signal_connect_swapped (toggle, "notify::active", G_CALLBACK (on_component_toggled), self);
  g_ptr_array_add (self->switches, toggle);
}

static gboolean
is_required (const GPtrArray *components, const char *id)
{
  for (guint i = 0; i < components->len; i++)
    {
      const SlwSummaryComponent *other = components->pdata[i];

      if (other->selected && g_strv_contains ((const char *const *) other->requirements, id))
        return TRUE;
    }
  return FALSE;
}

static void
show_component (GtkWidget *toggle, const SlwSummaryComponent *component, gboolean required)
{
  g_autofree char *name = slw_text_printable (component->name);
  g_autofree char *size = component->size > 0 ? g_format_size (component->size) : g_strdup ("");
  g_autofree char *note = g_strconcat (size, required && size[0] != '\0' ? " · " : "",
                                       required ? _("Needed by other content") : "", NULL);

  gtk_widget_set_name (toggle, component->id);
  gtk_switch_set_active (GTK_SWITCH (toggle), component->selected);

  g_object_set (row_of (toggle), "title", name, "subtitle", note, NULL);
}

/* Rows are reused, so that the one just toggled keeps the focus. */
static void
show_components (SlwPreferences *self, const GPtrArray *components)
{
  /* Until the feed has been read, a switch would only spring back. */
  gboolean read = slw_launcher_get_situation (self->launcher)->summaries[SLW_INTENT_UPDATE] != NULL;

  while (self->switches->len < components->len)
    add_component_row (self);
  while (self->switches->len > components->len)
    adw_preferences_group_remove (
        self->components, row_of (g_ptr_array_remove_index (self->switches, components->len)));

  for (guint i = 0; i < components->len; i++)
    {
      const SlwSummaryComponent *component = components->pdata[i];
      gboolean required = is_required (components, component->id);

      show_component (self->switches->pdata[i], component, required);
      gtk_widget_set_sensitive (self->switches->pdata[i], read && !required);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->components), components->len > 0);
}

static void
show_choices (SlwPreferences *self)
{
  const SlwSummary *summary = get_choices (self);

  if (summary == NULL)
    return;

  self->showing = TRUE;
  show_list (self->channel, NULL, summary->channels, summary->channel);
  show_list (self->version, _("Latest"), summary->versions, summary->choice.version);
  gtk_widget_set_visible (self->release,
                          gtk_widget_get_visible (GTK_WIDGET (self->channel))
                              || gtk_widget_get_visible (GTK_WIDGET (self->version)));
  show_components (self, summary->components);
  self->showing = FALSE;
}

static void
slw_preferences_dispose (GObject *object)
{
  SlwPreferences *self = SLW_PREFERENCES (object);

  self->showing = TRUE;
  g_signal_handlers_disconnect_by_data (self->launcher, self);

  G_OBJECT_CLASS (slw_preferences_parent_class)->dispose (object);
}

static void
slw_preferences_finalize (GObject *object)
{
  SlwPreferences *self = SLW_PREFERENCES (object);

  g_object_unref (self->launcher);
  g_ptr_array_unref (self->switches);

  G_OBJECT_CLASS (slw_preferences_parent_class)->finalize (object);
}

static void
slw_preferences_class_init (SlwPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = slw_preferences_dispose;
  G_OBJECT_CLASS (klass)->finalize = slw_preferences_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, SLW_RESOURCE_PATH "/preferences.ui");
  gtk_widget_class_bind_template_child (widget_class, SlwPreferences, speed_limit);
  gtk_widget_class_bind_template_child (widget_class, SlwPreferences, launch_options);
  gtk_widget_class_bind_template_child (widget_class, SlwPreferences, start_when_ready);
  gtk_widget_class_bind_template_child (widget_class, SlwPreferences, release);
  gtk_widget_class_bind_template_child (widget_class, SlwPreferences, channel);
  gtk_widget_class_bind_template_child (widget_class, SlwPreferences, version);
  gtk_widget_class_bind_template_child (widget_class, SlwPreferences, components);
  gtk_widget_class_bind_template_callback (widget_class, on_channel_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_version_selected);
}

static void
slw_preferences_init (SlwPreferences *self)
{
  self->switches = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWindow *
slw_preferences_new (GtkWindow *parent, SlwLauncher *launcher)
{
  SlwPreferences *self = g_object_new (SLW_TYPE_PREFERENCES, "transient-for", parent, NULL);
  GSettings *settings = slw_launcher_get_settings (launcher);

  self->launcher = g_object_ref (launcher);
  g_settings_bind (settings, "speed-limit", self->speed_limit, "value",
                   G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (settings, "launch-options", self->launch_options, "text",
                   G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "start-when-ready", self->start_when_ready, "active",
                   G_SETTINGS_BIND_DEFAULT);
  g_signal_connect_swapped (launcher, "notify::choices", G_CALLBACK (show_choices), self);
  show_choices (self);
  return GTK_WINDOW (self);
}
