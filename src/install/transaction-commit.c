/* A transaction's commit step: the wait for the game, the commit, and the account of it. */
#include "core/error.h"
#include "core/log.h"
#include "core/path.h"
#include "install/commit.h"
#include "install/journal-draft.h"
#include "install/preflight.h"
#include "install/staging-area.h"
#include "install/transaction-private.h"

#include <unistd.h>

/* A wait in flock() could not be cancelled. */
#define GAME_POLL_INTERVAL_MS 250
#define MAX_FILES_LOGGED 20
#define MIN_ROOM ((guint64) 1024 * 1024)
#define ROOM_PER_STEP 512

static gboolean
pause_briefly (GCancellable *cancellable, GError **error)
{
  GPollFD cancelled = { .fd = -1 };
  gboolean pollable = g_cancellable_make_pollfd (cancellable, &cancelled);

  g_poll (&cancelled, 1, GAME_POLL_INTERVAL_MS);
  if (pollable)
    g_cancellable_release_fd (cancellable);

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static gboolean
lock_out_game (SlwTransaction *self, gboolean wait, SlwFd *lock, GCancellable *cancellable,
               GError **error)
{
  do
    {
      g_autoptr (GError) failure = NULL;

      if (slw_install_dir_lock_out_game (self->dir, lock, &failure))
        return TRUE;

      if (!wait || failure->code != SLW_ERROR_BUSY)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }

      slw_progress_begin (self->progress, (SlwSample){ .phase = SLW_PHASE_WAITING_FOR_GAME });
    }
  while (pause_briefly (cancellable, error));

  return FALSE;
}

/* People uninstall when the drive is full, and a journal takes space. Files that were to be deleted
 * anyway make it; an uninstall that is interrupted then can simply be run again. */
static void
make_room (const SlwInstallDir *dir, const SlwJournal *journal)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (dir->root);

  slw_staging_area_empty (dir->stage);
  if (slw_preflight_free_space (dir->path)
      >= MIN_ROOM + (guint64) journal->steps->len * ROOM_PER_STEP)
    return;

  for (guint i = 0; i < journal->steps->len; i++)
    {
      const SlwStep *step = slw_journal_step (journal, i);

      if (step->kind == SLW_STEP_RETIRE)
        unlinkat (slw_cursor_parent (&cursor, step->path, FALSE), slw_path_name (step->path), 0);
    }
}

static gboolean
swap_files (SlwTransaction *self, SlwOutcome *outcome, GError **error)
{
  SlwDraftRequest request = {
    .dir = self->dir,
    .ledger = self->ledger,
    .scan = self->scan,
    .ignore_modes = self->ignore_modes,
    .replace_manifest = slw_transaction_replaces_manifest (self),
  };
  g_autoptr (SlwJournal) journal = NULL;
  g_autoptr (SlwLedger) next = NULL;

  slw_progress_begin (self->progress, (SlwSample){ .phase = SLW_PHASE_FINISHING });
  if (request.replace_manifest
      && !slw_folder_replace (self->dir->stage, SLW_STAGED_MANIFEST, self->target->manifest, error))
    return FALSE;

  journal = slw_journal_draft (&request, error);
  if (journal == NULL)
    return FALSE;

  next = slw_transaction_dup_next_ledger (self);
  /* Writing the ledger of a large game takes the memory that this frees. */
  slw_transaction_forget_findings (self);
  if (self->intent == SLW_INTENT_UNINSTALL)
    make_room (self->dir, journal);
  return slw_commit (self->dir, journal, next, outcome, self->progress, error);
}

static void
fill_outcome (const SlwTransaction *self, SlwOutcome *outcome)
{
  g_autoptr (GStrvBuilder) written = g_strv_builder_new ();

  for (guint i = 0; i < self->target->files->len; i++)
    if (slw_state_is_damage (self->scan->target->states[i]))
      g_strv_builder_add (written, slw_release_file (self->target, i)->path);

  outcome->version = g_strdup (self->target->version);
  outcome->written = g_strv_builder_end (written);
  outcome->files_removed = self->plan->files_removed;
  outcome->download_bytes = self->downloaded;
  outcome->set_aside = g_new0 (char *, 1);
}

static char *
describe_repair (const SlwTransaction *self, const SlwOutcome *outcome)
{
  g_autoptr (SlwSummary) summary = slw_transaction_summarize (self);
  g_autofree char *description = slw_outcome_describe_repair (outcome, summary);
  GString *result = g_string_new (description);

  for (guint i = 0; i < MAX_FILES_LOGGED && outcome->written[i] != NULL; i++)
    g_string_append_printf (result, "\n  %s", outcome->written[i]);

  return g_string_free (result, FALSE);
}

static gboolean
change_disk (SlwTransaction *self, gboolean wait_for_game, SlwOutcome *outcome,
             GCancellable *cancellable, GError **error)
{
  gboolean is_latest = slw_transaction_aims_at_latest (self);
  g_auto (SlwFd) game_lock = -1;

  if (!slw_transaction_changes_folder (self))
    {
      gboolean essential = slw_transaction_changes_ledger (self) == SLW_LEDGER_CHANGED;
      g_autoptr (SlwLedger) next = slw_transaction_dup_next_ledger (self);

      return slw_ledger_save (next, self->dir, SLW_LEDGER_NAME, essential ? error : NULL)
             || !essential;
    }

  if (!lock_out_game (self, wait_for_game, &game_lock, cancellable, error)
      || !swap_files (self, outcome, error))
    return FALSE;

  g_info ("Committed %u files and removed %u", g_strv_length (outcome->written),
          outcome->files_removed);
  if (is_latest)
    slw_staging_area_empty (self->dir->stage);
  return TRUE;
}

gboolean
slw_transaction_run_commit (SlwTransaction *self, gboolean wait_for_game, SlwOutcome *outcome,
                            GCancellable *cancellable, GError **error)
{
  g_autofree char *repair = NULL;

  fill_outcome (self, outcome);
  if (self->intent == SLW_INTENT_REPAIR)
    repair = describe_repair (self, outcome);
  if (self->dir->lock >= 0 && !change_disk (self, wait_for_game, outcome, cancellable, error))
    return FALSE;

  if (self->intent == SLW_INTENT_UNINSTALL)
    return slw_commit_check_tidy (self->dir, error) && slw_install_dir_remove (self->dir, error);

  if (repair != NULL)
    slw_log_repair (self->game, repair);
  return TRUE;
}
