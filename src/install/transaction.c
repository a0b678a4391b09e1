#include "core/log.h"
#include "install/transaction-private.h"

SlwTransaction *
slw_transaction_new (SlwGame *game, const char *dir, SlwIntent intent)
{
  SlwTransaction *self = g_new0 (SlwTransaction, 1);

  self->game = slw_game_ref (game);
  self->path = g_strdup (dir);
  self->intent = intent;
  self->deep = intent == SLW_INTENT_REPAIR || intent == SLW_INTENT_VERIFY;
  self->progress = slw_progress_new ();
  self->recovery = g_new0 (SlwOutcome, 1);
  self->recovery->set_aside = g_new0 (char *, 1);
  self->failed_files = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  return self;
}

void
slw_transaction_forget_findings (SlwTransaction *self)
{
  g_clear_pointer (&self->plan, slw_plan_free);
  g_clear_pointer (&self->scan, slw_scan_free);
  g_clear_pointer (&self->installed, slw_survey_free);
  g_clear_pointer (&self->ledger, slw_ledger_free);
  g_clear_pointer (&self->offer, slw_offer_free);
  g_clear_pointer (&self->site, slw_site_free);
  g_clear_pointer (&self->bundle_site, slw_site_free);
  g_clear_pointer (&self->bundle, slw_release_unref);
}

void
slw_transaction_free (SlwTransaction *transaction)
{
  SlwTransaction *self = transaction;

  slw_transaction_forget_findings (self);
  g_clear_pointer (&self->dir, slw_install_dir_free);
  g_clear_pointer (&self->target, slw_release_unref);
  g_clear_pointer (&self->rules, slw_rules_unref);
  g_clear_pointer (&self->throttle, slw_throttle_unref);
  slw_outcome_free (self->recovery);
  g_ptr_array_unref (self->failed_files);
  g_strfreev (self->components);
  slw_choice_clear (&self->choice);
  slw_choice_clear (&self->wish);
  slw_progress_unref (self->progress);
  slw_game_unref (self->game);
  g_free (self->notice);
  g_free (self->path);
  g_free (self);
}

void
slw_transaction_choose (SlwTransaction *transaction, SlwChoose which, const SlwChoice *choice)
{
  transaction->chosen = which;
  slw_choice_copy (&transaction->wish, choice);
}

void
slw_transaction_set_throttle (SlwTransaction *transaction, SlwThrottle *throttle)
{
  g_clear_pointer (&transaction->throttle, slw_throttle_unref);
  transaction->throttle = throttle != NULL ? slw_throttle_ref (throttle) : NULL;
}

void
slw_transaction_hold_to_summary (SlwTransaction *transaction)
{
  transaction->holds_to_summary = TRUE;
}

SlwProgress *
slw_transaction_get_progress (SlwTransaction *transaction)
{
  return transaction->progress;
}

const char *const *
slw_transaction_get_failed_files (SlwTransaction *transaction)
{
  return (const char *const *) transaction->failed_files->pdata;
}

SlwOutcome *
slw_transaction_dup_recovery (SlwTransaction *transaction)
{
  SlwOutcome *copy = g_new0 (SlwOutcome, 1);

  copy->set_aside = g_strdupv (transaction->recovery->set_aside);
  copy->set_aside_dir = g_strdup (transaction->recovery->set_aside_dir);
  return copy;
}

/* Ends a step that failed. Returns FALSE. */
static gboolean
give_up (SlwTransaction *self, GError *failure, GError **error)
{
  if (self->dir != NULL)
    slw_install_dir_unlock (self->dir);
  slw_log_error (self->game, failure);

  g_propagate_error (error, failure);
  return FALSE;
}

/* The serial and the minimum must hold offline, even if the player declines the update. If another
 * updater is at work, it has seen them too. */
static void
remember_offer (SlwTransaction *self)
{
  gboolean disturbed;

  if (!slw_transaction_note_offer (self) || self->ledger->release == NULL
      || !slw_install_dir_lock (self->dir, &disturbed, NULL))
    return;

  if (disturbed)
    self->dir->generation = -1;
  else
    slw_ledger_save (self->ledger, self->dir, SLW_LEDGER_NAME, NULL);
  slw_install_dir_unlock (self->dir);
}

SlwSummary *
slw_transaction_prepare (SlwTransaction *transaction, GCancellable *cancellable, GError **error)
{
  SlwTransaction *self = transaction;
  GError *failure = NULL;

  g_return_val_if_fail (self->dir == NULL, NULL);

  self->dir = slw_install_dir_open (self->path, &failure);
  if (self->dir == NULL || !slw_transaction_aim (self, cancellable, &failure))
    {
      give_up (self, failure, error);
      return NULL;
    }

  if (self->intent != SLW_INTENT_VERIFY)
    remember_offer (self);
  return slw_transaction_summarize (self);
}

SlwSummary *
slw_transaction_measure (SlwTransaction *transaction, gint64 microseconds,
                         GCancellable *cancellable, GError **error)
{
  SlwTransaction *self = transaction;

  g_return_val_if_fail (self->ledger != NULL, NULL);

  if (self->offer != NULL
      && !slw_site_probe (self->site, self->target, self->plan->sources, microseconds,
                          &self->measured, cancellable, error))
    return NULL;

  return slw_transaction_summarize (self);
}

gboolean
slw_transaction_stage (SlwTransaction *transaction, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;

  g_return_val_if_fail (transaction->ledger != NULL, FALSE);
  g_return_val_if_fail (transaction->intent != SLW_INTENT_VERIFY, FALSE);

  transaction->staged = slw_transaction_run_stage (transaction, cancellable, &failure);
  return transaction->staged || give_up (transaction, failure, error);
}

SlwOutcome *
slw_transaction_commit (SlwTransaction *transaction, gboolean wait_for_game,
                        GCancellable *cancellable, GError **error)
{
  g_autoptr (SlwOutcome) outcome = g_new0 (SlwOutcome, 1);
  GError *failure = NULL;

  g_return_val_if_fail (transaction->staged, NULL);

  transaction->staged = FALSE;
  if (!slw_transaction_run_commit (transaction, wait_for_game, outcome, cancellable, &failure))
    {
      give_up (transaction, failure, error);
      return NULL;
    }

  slw_install_dir_unlock (transaction->dir);
  return g_steal_pointer (&outcome);
}
