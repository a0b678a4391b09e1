/* Finds what a transaction is to make of the folder. */
#include "core/error.h"
#include "install/bundle.h"
#include "install/commit.h"
#include "install/installed.h"
#include "install/location.h"
#include "install/transaction-private.h"

#include <glib/gi18n-lib.h>

static void
drop_plan (SlwTransaction *self)
{
  g_clear_pointer (&self->plan, slw_plan_free);
  g_clear_pointer (&self->scan, slw_scan_free);
}

static void
set_notice (SlwTransaction *self, char *notice)
{
  g_info ("%s", notice);
  g_free (self->notice);
  self->notice = notice;
}

/* A version belongs to its channel, so a new channel starts at its latest. */
static void
merge_choice (SlwTransaction *self)
{
  SlwChoice merged = self->ledger->choice;

  if ((self->chosen & SLW_CHOOSE_CHANNEL) && g_strcmp0 (merged.channel, self->wish.channel) != 0)
    {
      merged.channel = self->wish.channel;
      merged.version = NULL;
    }
  if (self->chosen & SLW_CHOOSE_VERSION)
    merged.version = self->wish.version;
  if (self->chosen & SLW_CHOOSE_COMPONENTS)
    merged.components = self->wish.components;

  slw_choice_copy (&self->choice, &merged);
}

static gboolean
survey_installed (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  drop_plan (self);
  g_clear_pointer (&self->installed, slw_survey_free);
  if (self->ledger->release == NULL)
    return TRUE;

  self->installed = slw_survey_installed (self->ledger, self->dir, self->deep, self->progress,
                                          cancellable, error);
  return self->installed != NULL;
}

static gboolean
load_ledger (SlwTransaction *self, GError **error)
{
  drop_plan (self);
  g_clear_pointer (&self->target, slw_release_unref);
  g_clear_pointer (&self->ledger, slw_ledger_free);
  g_clear_pointer (&self->offer, slw_offer_free);

  if (!slw_commit_recover (self->dir, self->recovery, self->progress, error))
    return FALSE;

  self->ledger = slw_ledger_load (self->dir, self->game, error);
  if (self->ledger == NULL)
    return FALSE;
  if (self->dir->state < 0 && !slw_location_check_drive (self->game, self->path, error))
    return FALSE;

  self->ignore_modes = self->ledger->ignore_modes;
  merge_choice (self);
  return TRUE;
}

/* A bundled copy that cannot be read only means more to download. */
static void
load_bundle (SlwTransaction *self, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwOffer) offer = NULL;
  SlwQuery query = { 0 };

  if (self->game->bundled == NULL || self->bundle_site != NULL)
    return;

  self->bundle_site = slw_site_new_bundled (self->game);
  offer = slw_site_select (self->bundle_site, &query, cancellable, &error);
  if (offer != NULL)
    self->bundle = slw_release_ref (offer->release);
  else
    g_info ("The bundled copy is not used: %s", error->message);
}

static gboolean
set_target (SlwTransaction *self, SlwRelease *release, GError **error)
{
  g_autoptr (SlwRelease) previous G_GNUC_UNUSED = self->target;
  g_autofree char *program = NULL;
  guint32 number;

  drop_plan (self);
  self->target = slw_release_ref (release);
  self->measured = FALSE;
  g_clear_pointer (&self->rules, slw_rules_unref);
  self->rules = slw_rules_for_release (release, self->game->rules, error);
  if (self->rules == NULL || !slw_transaction_select_components (self, error))
    return FALSE;

  program = release->modeless ? slw_rules_dup_program (self->rules) : NULL;
  number = program != NULL ? slw_release_find (release, program) : SLW_NONE;
  if (number != SLW_NONE && slw_file_has_content (slw_release_file (release, number)))
    slw_release_file (release, number)->type = SLW_FILE_EXECUTABLE;

  return TRUE;
}

static gboolean
scan_and_plan (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  SlwScanRequest request = {
    .game = self->game,
    .dir = self->dir,
    .installed = self->installed,
    .release = self->target,
    .rules = self->rules,
    .components = (const char *const *) self->components,
    .count_foreign = self->intent == SLW_INTENT_REPAIR || self->intent == SLW_INTENT_VERIFY,
    .use_leftovers = self->intent == SLW_INTENT_UPDATE,
  };

  drop_plan (self);
  self->scan = slw_scan (&request, self->progress, cancellable, error);
  if (self->scan == NULL)
    return FALSE;

  self->plan = slw_plan (self->scan, self->without_bundle ? NULL : self->bundle,
                         !self->without_patches, error);
  return self->plan != NULL;
}

static gboolean
aim_at (SlwTransaction *self, SlwRelease *release, GCancellable *cancellable, GError **error)
{
  return set_target (self, release, error) && scan_and_plan (self, cancellable, error);
}

static SlwOffer *
ask_site (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  SlwQuery query = {
    .channel = self->choice.channel,
    .version = self->choice.version,
    .installed = self->ledger->release,
    .keep_installed = self->intent != SLW_INTENT_UPDATE,
    .seen_serial = slw_ledger_get_serial (self->ledger, self->game->feed),
  };
  g_autoptr (GError) failure = NULL;
  SlwOffer *offer;

  if (self->site == NULL)
    self->site = slw_site_new (self->game, self->throttle);

  offer = slw_site_select (self->site, &query, cancellable, &failure);

  /* A beta that has ended must not strand those who chose it. */
  if (g_error_matches (failure, SLW_ERROR, SLW_ERROR_NO_RELEASE) && query.channel != NULL
      && g_strcmp0 (query.channel, self->ledger->choice.channel) == 0)
    {
      query.channel = query.version = NULL;
      offer = slw_site_select (self->site, &query, cancellable, NULL);
      if (offer != NULL)
        set_notice (self, g_strdup_printf (_("The channel “%s” is no longer offered."),
                                           self->choice.channel));
    }

  if (offer == NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (self->bundle != NULL)
    slw_bundle_lend_tags (self->bundle, offer->release);

  return offer;
}

/* A version that the player names now must exist. One that they chose earlier is given up. */
static gboolean
check_version (SlwTransaction *self, GError **error)
{
  const char *chosen = self->choice.version;
  const SlwRelease *installed = self->ledger->release;
  const SlwRelease *offered = self->offer->release;
  g_autofree char *versions = g_strjoinv (", ", self->offer->versions);

  if (self->intent != SLW_INTENT_UPDATE)
    {
      if (installed != NULL && !slw_digest_equal (&installed->id, &offered->id))
        set_notice (self,
                    g_strdup (_("The server no longer has the installed version, so the game is "
                                "updated to the current one.")));
      return TRUE;
    }

  if (chosen == NULL || g_strcmp0 (chosen, offered->version) == 0)
    return TRUE;

  if (g_strcmp0 (chosen, self->ledger->choice.version) == 0)
    {
      set_notice (self, g_strdup_printf (_("Version %s is no longer offered."), chosen));
      g_clear_pointer (&self->choice.version, g_free);
      return TRUE;
    }

  if (*versions == '\0')
    return slw_fail (error, SLW_ERROR_NO_RELEASE, _("Version %s is not offered"), chosen);

  return slw_fail (error, SLW_ERROR_NO_RELEASE, _("Version %s is not offered. These are: %s"),
                   chosen, versions);
}

static gboolean
check_channel (const SlwTransaction *self, GError **error)
{
  const char *chosen = self->choice.channel;

  return self->offer->channel != NULL || chosen == NULL
         || g_strcmp0 (chosen, self->ledger->choice.channel) == 0
         || g_str_equal (chosen, self->game->channel ?: SLW_DEFAULT_CHANNEL)
         || slw_fail (error, SLW_ERROR_NO_RELEASE,
                      _("There is no channel “%s”, because this kind of feed has none."), chosen);
}

static gboolean
take_offer (SlwTransaction *self, SlwOffer *offer, GCancellable *cancellable, GError **error)
{
  g_clear_pointer (&self->offer, slw_offer_free);
  self->offer = offer;

  return check_channel (self, error) && check_version (self, error)
         && aim_at (self, offer->release, cancellable, error);
}

static void
begin_checking (SlwTransaction *self)
{
  slw_progress_begin (self->progress, (SlwSample){ .phase = SLW_PHASE_CHECKING });
}

static gboolean
aim_at_site (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  SlwOffer *offer;

  begin_checking (self);
  offer = ask_site (self, cancellable, error);
  return offer != NULL && take_offer (self, offer, cancellable, error);
}

typedef struct
{
  SlwTransaction *self;
  GCancellable *cancellable;
} Errand;

/* Returns the error, if any. */
static gpointer
survey_in_thread (gpointer data)
{
  Errand *errand = data;
  GError *error = NULL;

  survey_installed (errand->self, errand->cancellable, &error);
  begin_checking (errand->self);
  return error;
}

/* The disk and the server are waited for at once. The site reads nothing that a survey changes. */
static gboolean
aim_at_update (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  Errand errand = { self, cancellable };
  GThread *surveyor = g_thread_new ("slipway-survey", survey_in_thread, &errand);
  g_autoptr (GError) failure = NULL;
  g_autoptr (SlwOffer) offer = ask_site (self, cancellable, &failure);
  GError *survey_error = g_thread_join (surveyor);

  if (survey_error != NULL)
    {
      g_propagate_error (error, survey_error);
      return FALSE;
    }
  if (offer != NULL)
    return take_offer (self, g_steal_pointer (&offer), cancellable, error);

  if (g_error_matches (failure, SLW_ERROR, SLW_ERROR_FEED_STALE) && self->ledger->release != NULL
      && slw_choice_equal (&self->choice, &self->ledger->choice))
    {
      g_info ("The feed is ignored: %s", failure->message);
      if (!aim_at (self, self->ledger->release, cancellable, error))
        return FALSE;
      if (self->plan->sources->len == 0)
        return TRUE;
    }

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
aim_at_nothing (SlwTransaction *self, const char *game_version, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (SlwRelease) empty = slw_release_new ();

  empty->game_version = slw_release_keep (empty, game_version);
  if (self->ledger->release != NULL)
    empty->rules = slw_release_keep (empty, self->ledger->release->rules);
  return aim_at (self, empty, cancellable, error);
}

static gboolean
aim_locally (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  SlwRelease *installed = self->ledger->release;

  if (installed != NULL && slw_game_outdates (self->game, installed))
    return aim_at_nothing (self, self->game->game_version, cancellable, error);

  if (self->bundle != NULL && slw_bundle_is_due (self->bundle, self->ledger))
    return aim_at (self, self->bundle, cancellable, error);

  return installed == NULL || aim_at (self, installed, cancellable, error);
}

static gboolean
aim_at_uninstall (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  if (self->dir->state < 0)
    return slw_fail_not_installed (self->game, self->path, error);
  if (!aim_at_nothing (self, NULL, cancellable, error))
    return FALSE;

  /* A first download has no ledger yet, and what it has staged can be removed. */
  if (self->ledger->damaged
      || (self->ledger->absent && g_hash_table_size (self->scan->stage_entries) == 0))
    return slw_fail (error, SLW_ERROR_NOT_INSTALLED,
                     _("The record of which files are the game’s is missing or damaged. Repair the "
                       "game, and then uninstall it."));

  return TRUE;
}

static gboolean
reach_site_if_needed (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  return self->plan->sources->len == 0 || self->offer != NULL || self->intent == SLW_INTENT_VERIFY
         || aim_at_site (self, cancellable, error);
}

gboolean
slw_transaction_aim (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  if (!load_ledger (self, error))
    return FALSE;
  if (self->intent != SLW_INTENT_UPDATE && !survey_installed (self, cancellable, error))
    return FALSE;

  if (self->intent == SLW_INTENT_UNINSTALL)
    return aim_at_uninstall (self, cancellable, error);
  if (self->intent == SLW_INTENT_VERIFY && self->dir->root < 0)
    return slw_fail_not_installed (self->game, self->path, error);

  load_bundle (self, cancellable);
  if (self->intent == SLW_INTENT_LOCAL)
    return aim_locally (self, cancellable, error);
  if (self->intent == SLW_INTENT_UPDATE)
    return aim_at_update (self, cancellable, error);
  if (self->ledger->release == NULL)
    return aim_at_site (self, cancellable, error);

  return aim_at (self, self->ledger->release, cancellable, error)
         && reach_site_if_needed (self, cancellable, error);
}

gboolean
slw_transaction_replan (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  if (!survey_installed (self, cancellable, error) || !scan_and_plan (self, cancellable, error))
    return FALSE;

  return self->intent == SLW_INTENT_LOCAL || reach_site_if_needed (self, cancellable, error);
}

gboolean
slw_transaction_follow_site (SlwTransaction *self, GCancellable *cancellable)
{
  g_autoptr (SlwOffer) offer = self->offer != NULL ? ask_site (self, cancellable, NULL) : NULL;

  if (offer == NULL || slw_digest_equal (&offer->release->id, &self->target->id))
    return FALSE;

  g_info ("The site has moved on to another release");
  return take_offer (self, g_steal_pointer (&offer), cancellable, NULL);
}
