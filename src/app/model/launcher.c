/* The launcher as a GObject: its properties, actions and signal. */
#include "app/model/launcher-private.h"

G_DEFINE_FINAL_TYPE (SlwLauncher, slw_launcher, G_TYPE_OBJECT)

typedef enum
{
  KIND_STRING,
  KIND_BOOLEAN,
  KIND_INT,
  KIND_POINTER,
} Kind;

#define MEMBER(name) G_STRUCT_OFFSET (SlwShown, name)

/* A property's id is its row, from 1. */
static const struct
{
  const char *name;
  Kind kind;
  glong offset;
} rows[] = {
  { "title", KIND_STRING, MEMBER (view.title) },
  { "detail", KIND_STRING, MEMBER (view.detail) },
  { "files", KIND_STRING, MEMBER (view.files) },
  { "spinning", KIND_BOOLEAN, MEMBER (view.spinning) },
  { "has-progress", KIND_BOOLEAN, MEMBER (view.has_progress) },
  { "wifi-advice", KIND_STRING, MEMBER (view.wifi_advice) },
  { "wifi-warning", KIND_BOOLEAN, MEMBER (view.wifi_warning) },
  { "primary-label", KIND_STRING, MEMBER (view.primary.label) },
  { "primary-action", KIND_STRING, MEMBER (view.primary.action) },
  { "secondary-label", KIND_STRING, MEMBER (view.secondary.label) },
  { "secondary-action", KIND_STRING, MEMBER (view.secondary.action) },
  { "play-label", KIND_STRING, MEMBER (view.play.label) },
  { "play-action", KIND_STRING, MEMBER (view.play.action) },
  { "cards", KIND_POINTER, MEMBER (cards) },
  { "notes", KIND_POINTER, MEMBER (notes) },
  { "choices", KIND_POINTER, MEMBER (choices) },
  { "percent", KIND_INT, MEMBER (percent) },
  { "working", KIND_BOOLEAN, MEMBER (working) },
  { "minds-metering", KIND_BOOLEAN, MEMBER (minds_metering) },
  { "hidden", KIND_BOOLEAN, MEMBER (hidden) },
  { "busy", KIND_BOOLEAN, MEMBER (busy) },
};

static GParamSpec *properties[G_N_ELEMENTS (rows) + 1];
static guint announce_signal;

static void
clear_shown (SlwShown *shown)
{
  slw_view_clear (&shown->view);
  g_clear_pointer (&shown->cards, g_array_unref);
  g_clear_pointer (&shown->notes, g_ptr_array_unref);
}

static SlwShown
describe (SlwLauncher *self)
{
  const SlwSituation *situation = &self->situation;
  const SlwSummary *offer = situation->summaries[SLW_INTENT_UPDATE];
  /* Once it is closed, the dock and the session must let go, whatever was under way. */
  SlwState state = self->closed ? SLW_STATE_PAUSED : situation->state;
  gboolean fetching = state == SLW_STATE_STAGING && situation->agreed;
  g_autoptr (GArray) cards = slw_cards_describe (situation);
  gboolean same_cards = self->shown.cards != NULL && slw_cards_equal (cards, self->shown.cards);

  return (SlwShown){
    .view = slw_view_describe (situation),
    .cards = g_array_ref (same_cards ? self->shown.cards : cards),
    .notes = situation->notes != NULL ? g_ptr_array_ref (situation->notes) : NULL,
    .choices = offer != NULL ? offer : situation->summaries[SLW_INTENT_LOCAL],
    .percent = fetching ? (int) (situation->reading.fraction * 100) : -1,
    .working = state == SLW_STATE_STAGING || state == SLW_STATE_VERIFYING
               || (state == SLW_STATE_COMMITTING
                   && situation->reading.sample.phase != SLW_PHASE_WAITING_FOR_GAME),
    .minds_metering = slw_situation_allows (situation, SLW_COMMAND_ACCEPT)
                      || (situation->agreed && slw_situation_is_under_way (situation)
                          && state != SLW_STATE_PAUSED),
    .hidden = situation->playing && self->hides,
    .busy = slw_worker_is_busy (self->worker),
  };
}

static gboolean
differs (const SlwShown *a, const SlwShown *b, gsize row)
{
  glong offset = rows[row].offset;

  if (rows[row].kind == KIND_STRING)
    return g_strcmp0 (G_STRUCT_MEMBER (char *, a, offset), G_STRUCT_MEMBER (char *, b, offset));
  if (rows[row].kind == KIND_POINTER)
    return G_STRUCT_MEMBER (gpointer, a, offset) != G_STRUCT_MEMBER (gpointer, b, offset);
  return G_STRUCT_MEMBER (int, a, offset) != G_STRUCT_MEMBER (int, b, offset);
}

static const char *
action_name (SlwCommand command)
{
  return strchr (slw_command_get_action (command), '.') + 1;
}

void
slw_launcher_refresh (SlwLauncher *self)
{
  SlwShown before = self->shown;

  slw_launcher_watch_progress (self);
  self->shown = describe (self);

  for (SlwCommand command = 0; command < SLW_N_COMMANDS; command++)
    {
      GAction *action =
          g_action_map_lookup_action (G_ACTION_MAP (self->actions), action_name (command));

      g_simple_action_set_enabled (G_SIMPLE_ACTION (action),
                                   slw_situation_allows (&self->situation, command));
    }

  g_object_freeze_notify (G_OBJECT (self));
  for (gsize row = 0; row < G_N_ELEMENTS (rows); row++)
    if (differs (&before, &self->shown, row))
      g_object_notify_by_pspec (G_OBJECT (self), properties[row + 1]);
  clear_shown (&before);
  g_object_thaw_notify (G_OBJECT (self));
}

void
slw_launcher_announce (SlwLauncher *self, const char *title, const char *body)
{
  g_signal_emit (self, announce_signal, 0, title, body);
}

static void
on_action (GSimpleAction *action, GVariant *parameter, SlwLauncher *self)
{
  for (SlwCommand command = 0; command < SLW_N_COMMANDS; command++)
    if (g_str_equal (g_action_get_name (G_ACTION (action)), action_name (command)))
      slw_launcher_run (self, command);
}

static void
apply_speed_limit (SlwLauncher *self)
{
  double megabytes = g_settings_get_double (self->settings, "speed-limit");

  slw_throttle_set_rate (self->throttle, (guint64) (megabytes * 1e6));
}

static void
slw_launcher_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  gpointer member = G_STRUCT_MEMBER_P (&SLW_LAUNCHER (object)->shown, rows[id - 1].offset);

  switch (rows[id - 1].kind)
    {
    case KIND_STRING:
      g_value_set_string (value, *(char **) member);
      break;
    case KIND_BOOLEAN:
      g_value_set_boolean (value, *(gboolean *) member);
      break;
    case KIND_INT:
      g_value_set_int (value, *(int *) member);
      break;
    case KIND_POINTER:
      g_value_set_pointer (value, *(gpointer *) member);
      break;
    }
}

static void
slw_launcher_finalize (GObject *object)
{
  SlwLauncher *self = SLW_LAUNCHER (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_handle_id (&self->sampler, g_source_remove);
  clear_shown (&self->shown);
  slw_situation_clear (&self->situation);
  slw_choice_clear (&self->choice);
  slw_worker_free (self->worker);
  slw_throttle_unref (self->throttle);
  slw_meter_free (self->meter);
  g_object_unref (self->settings);
  g_object_unref (self->actions);

  G_OBJECT_CLASS (slw_launcher_parent_class)->finalize (object);
}

static GParamSpec *
new_property (const char *name, Kind kind)
{
  GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  if (kind == KIND_STRING)
    return g_param_spec_string (name, NULL, NULL, NULL, flags);
  if (kind == KIND_BOOLEAN)
    return g_param_spec_boolean (name, NULL, NULL, FALSE, flags);
  if (kind == KIND_INT)
    return g_param_spec_int (name, NULL, NULL, -1, 100, -1, flags);
  return g_param_spec_pointer (name, NULL, NULL, flags);
}

static void
slw_launcher_class_init (SlwLauncherClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = slw_launcher_get_property;
  object_class->finalize = slw_launcher_finalize;

  for (gsize row = 0; row < G_N_ELEMENTS (rows); row++)
    properties[row + 1] = new_property (rows[row].name, rows[row].kind);
  g_object_class_install_properties (object_class, G_N_ELEMENTS (properties), properties);

  announce_signal = g_signal_new ("announce", SLW_TYPE_LAUNCHER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
}

static void
slw_launcher_init (SlwLauncher *self)
{
  self->worker = slw_worker_new (self, slw_launcher_take_result);
  self->throttle = slw_throttle_new ();
  self->meter = slw_meter_new ();
  self->actions = g_simple_action_group_new ();
  self->network_available = TRUE;

  for (SlwCommand command = 0; command < SLW_N_COMMANDS; command++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (action_name (command), NULL);

      g_signal_connect_object (action, "activate", G_CALLBACK (on_action), self, 0);
      g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));
    }
}

SlwLauncher *
slw_launcher_new (SlwGame *game, GSettings *settings)
{
  SlwLauncher *self = g_object_new (SLW_TYPE_LAUNCHER, NULL);

  self->situation.game = slw_game_ref (game);
  self->settings = g_object_ref (settings);
  g_signal_connect_object (settings, "changed::speed-limit", G_CALLBACK (apply_speed_limit), self,
                           G_CONNECT_SWAPPED);
  apply_speed_limit (self);
  slw_launcher_refresh (self);
  return self;
}

const SlwSituation *
slw_launcher_get_situation (SlwLauncher *self)
{
  return &self->situation;
}

GSettings *
slw_launcher_get_settings (SlwLauncher *self)
{
  return self->settings;
}

GActionGroup *
slw_launcher_get_actions (SlwLauncher *self)
{
  return G_ACTION_GROUP (self->actions);
}
