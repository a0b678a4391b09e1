/* A transaction's stage step: the lock, the checks, and another plan when one fails. */
#include "core/error.h"
#include "install/installed.h"
#include "install/location.h"
#include "install/preflight.h"
#include "install/stage.h"
#include "install/transaction-private.h"

#include <glib/gi18n-lib.h>

/* Each further attempt follows a change: a deeper look, a dropped shortcut, or a newer release. */
#define MAX_ATTEMPTS 6
#define AMPLE_SPACE G_GUINT64_CONSTANT (10000000000)

static gboolean
check_summary_holds (const SlwTransaction *self, gboolean holds, GError **error)
{
  return holds || !self->holds_to_summary
         || slw_fail (error, SLW_ERROR_SUPERSEDED,
                      _("The update has changed since it was offered"));
}

/* Takes the lock. What prepare found is stale if another updater has been here since. */
static gboolean
take_over (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  SlwDigest summarized = self->target->id;
  gboolean downloads = self->plan->sources->len > 0;
  gboolean disturbed;

  if (!slw_install_dir_lock (self->dir, &disturbed, error))
    return FALSE;
  if (!disturbed)
    return TRUE;

  if (!slw_transaction_aim (self, cancellable, error))
    return FALSE;

  slw_transaction_note_offer (self);
  if (self->target == NULL)
    return slw_fail_not_installed (self->game, self->path, error);

  return check_summary_holds (self,
                              slw_digest_equal (&summarized, &self->target->id)
                                  && (downloads || self->plan->sources->len == 0),
                              error);
}

/* So that the next start resumes this download rather than drop it. */
static gboolean
save_choice (SlwTransaction *self, GError **error)
{
  if (self->plan->sources->len == 0 || slw_choice_equal (&self->choice, &self->ledger->choice))
    return TRUE;

  slw_choice_copy (&self->ledger->choice, &self->choice);
  return slw_ledger_save (self->ledger, self->dir, SLW_LEDGER_NAME, error);
}

/* Asking for sizes doubles the requests, so it is done only where it matters: content with no
 * digest can be resumed only if the server's validator is known, and a tight drive may not hold the
 * rest. */
static gboolean
probe_where_needed (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  gboolean tight = slw_preflight_free_space (self->path) < AMPLE_SPACE;
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  gboolean finished;

  for (guint i = 0; i < self->plan->sources->len; i++)
    {
      SlwSource *source = self->plan->sources->pdata[i];

      if (!slw_source_is_checkable (self->target, source)
          || (tight && source->length == SLW_SIZE_UNKNOWN))
        g_ptr_array_add (sources, source);
    }

  return sources->len == 0
         || slw_site_probe (self->site, self->target, sources, 0, &finished, cancellable, error);
}

static gboolean
attempt (SlwTransaction *self, SlwStageResult *result, GCancellable *cancellable, GError **error)
{
  g_autofree char *program = slw_rules_dup_program (self->rules);
  SlwStageRequest request = {
    .dir = self->dir,
    .scan = self->scan,
    .plan = self->plan,
    .site = self->site,
    .bundle_site = self->bundle_site,
    .bundle = self->bundle,
    .progress = self->progress,
  };

  if (self->plan->sources->len > 0 && self->offer == NULL)
    return slw_fail (error, SLW_ERROR_NETWORK, _("Files of the game must be downloaded first"));
  if (!probe_where_needed (self, cancellable, error))
    return FALSE;

  if (slw_transaction_aims_at_latest (self))
    slw_stage_drop_leftovers (self->dir, self->scan, self->plan);
  if (self->plan->files == 0)
    return TRUE;

  if (!slw_preflight (self->dir, self->scan,
                      slw_plan_total (self->scan, self->target, self->plan->sources).space,
                      program != NULL, &self->ignore_modes, error)
      || !save_choice (self, error))
    return FALSE;

  g_info ("Staging %u files of version %s from %u sources", self->plan->files,
          self->target->version != NULL ? self->target->version : "(none)",
          self->plan->sources->len);
  request.ignore_modes = self->ignore_modes;
  return slw_stage (&request, result, cancellable, error);
}

/* Names the files to write that a failed source has pieces of, in the error too. */
static void
name_failed_files (SlwTransaction *self, const GPtrArray *failed, GError *error)
{
  const SlwRelease *release = self->target;
  g_autofree guint8 *affected = g_new0 (guint8, release->files->len);
  g_autofree char *names = NULL;
  g_autofree char *cause = NULL;

  g_ptr_array_set_size (self->failed_files, 0);
  for (guint i = 0; i < failed->len; i++)
    {
      const SlwSource *source = failed->pdata[i];

      for (guint32 n = 0; n < source->n_yields; n++)
        {
          guint32 group = slw_scan_find_group (
              self->scan, &slw_release_piece (release, source->yields[n].piece)->digest);

          if (group != SLW_NONE && self->scan->places[group].path == NULL)
            for (guint32 piece = group; piece != SLW_NONE; piece = self->scan->next_alike[piece])
              affected[slw_release_file_of_piece (release, piece)] = TRUE;
        }
    }

  for (guint i = 0; i < release->files->len; i++)
    if (affected[i])
      g_ptr_array_add (self->failed_files, g_strdup (slw_release_file (release, i)->path));
  if (self->failed_files->len == 0)
    return;

  names = g_strjoinv (", ", (GStrv) self->failed_files->pdata);
  cause = g_steal_pointer (&error->message);
  error->message = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s\n%'u file could not be downloaded: %s",
                   "%s\n%'u files could not be downloaded: %s", self->failed_files->len),
      cause, self->failed_files->len, names);
}

static gboolean
blames_content (const GError *error)
{
  return error->domain == SLW_ERROR
         && (error->code == SLW_ERROR_CORRUPT || error->code == SLW_ERROR_NOT_FOUND
             || error->code == SLW_ERROR_SERVER || error->code == SLW_ERROR_WEB_PAGE);
}

static gboolean
includes_patch (const SlwRelease *release, GPtrArray *sources)
{
  g_autoptr (GHashTable) included = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < sources->len; i++)
    g_hash_table_add (included, sources->pdata[i]);

  for (guint i = 0; i < release->patches->len; i++)
    if (g_hash_table_contains (included, &g_array_index (release->patches, SlwSource, i)))
      return TRUE;

  return FALSE;
}

/* Returns whether there is now another plan to try. */
static gboolean
adapt (SlwTransaction *self, const SlwStageResult *result, const GError *error,
       GCancellable *cancellable)
{
  gboolean patch_failed = includes_patch (self->target, result->failed);

  if (g_cancellable_is_cancelled (cancellable) || !(result->local_damage || blames_content (error)))
    return FALSE;

  if (result->local_damage)
    self->deep = TRUE;
  else if (result->bundle_failed && self->intent != SLW_INTENT_LOCAL)
    self->without_bundle = TRUE;
  else if (slw_transaction_follow_site (self, cancellable))
    return TRUE;
  else if (patch_failed && self->plan != NULL)
    self->without_patches = TRUE;
  else
    return FALSE;

  g_info ("Planning again after: %s", error->message);
  return slw_transaction_replan (self, cancellable, NULL);
}

static gboolean
stage_until_done (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  SlwDigest summarized = self->target->id;

  slw_location_note_drive (self->game, self->path);
  for (guint n = 1;; n++)
    {
      g_autoptr (GPtrArray) failed = g_ptr_array_new ();
      g_autoptr (GError) failure = NULL;
      SlwStageResult result = { .failed = failed };
      gboolean staged = attempt (self, &result, cancellable, &failure);

      self->downloaded += result.downloaded;
      if (staged)
        return TRUE;

      name_failed_files (self, failed, failure);
      if (n == MAX_ATTEMPTS || !adapt (self, &result, failure, cancellable))
        {
          if (!g_cancellable_set_error_if_cancelled (cancellable, error))
            g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      g_ptr_array_set_size (self->failed_files, 0);
      if (!check_summary_holds (self, slw_digest_equal (&summarized, &self->target->id), error))
        return FALSE;
    }
}

gboolean
slw_transaction_run_stage (SlwTransaction *self, GCancellable *cancellable, GError **error)
{
  gboolean has_leftovers;
  SlwLedgerChange change;

  if (self->target == NULL)
    return slw_fail_not_installed (self->game, self->path, error);

  change = slw_transaction_changes_ledger (self);
  if (slw_transaction_changes_folder (self) || change == SLW_LEDGER_CHANGED)
    return take_over (self, cancellable, error) && stage_until_done (self, cancellable, error);

  /* The rest is housekeeping, which a folder that is read-only or busy can go without. The commit
   * does nothing without the lock. */
  has_leftovers = self->offer != NULL && g_hash_table_size (self->scan->stage_entries) > 0;
  if (change == SLW_LEDGER_REFRESHED || has_leftovers)
    {
      gboolean disturbed = FALSE;

      if (slw_install_dir_lock (self->dir, &disturbed, NULL) && !disturbed)
        return stage_until_done (self, cancellable, error);
      slw_install_dir_unlock (self->dir);
    }

  return TRUE;
}
