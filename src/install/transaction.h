/* Makes a folder match a release: prepare, then stage, then commit. Install, update, repair,
 * resume, going back and uninstall differ only in the target and in how far the ledger is trusted.
 *
 * Each step blocks and can be cancelled. Run one at a time, on any thread. After a step fails or is
 * cancelled, the transaction is spent: what was fetched is kept, and a new one resumes from it. */
#pragma once

#include "core/game.h"
#include "core/progress.h"
#include "install/summary.h"
#include "net/throttle.h"

typedef enum
{
  /* The start-up check, with no network. The target is the installed release, or the bundled copy
   * if that is new. Stage it only if the summary says unattended. */
  SLW_INTENT_LOCAL,
  /* The target is what the feed offers. Files are trusted by their size and time. */
  SLW_INTENT_UPDATE,
  /* The target is the installed release, and every file is hashed. The feed is read only if
   * something must be fetched, or there is no ledger. */
  SLW_INTENT_REPAIR,
  /* Repair's prepare alone. It reads the feed only if there is no ledger. */
  SLW_INTENT_VERIFY,
  /* The target is empty, and the ledger goes too. */
  SLW_INTENT_UNINSTALL,
} SlwIntent;

typedef struct SlwTransaction SlwTransaction;

/* Does no I/O. @dir is absolute, and is not created before the stage step. */
SlwTransaction *slw_transaction_new (SlwGame *game, const char *dir, SlwIntent intent);
void slw_transaction_free (SlwTransaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwTransaction, slw_transaction_free)

/* Which members of a choice replace the ledger's. */
typedef enum
{
  SLW_CHOOSE_CHANNEL = 1 << 0,
  SLW_CHOOSE_VERSION = 1 << 1,
  SLW_CHOOSE_COMPONENTS = 1 << 2,
} SlwChoose;

/* Call these before prepare. The choice is written to the ledger when the download starts. */
void slw_transaction_choose (SlwTransaction *transaction, SlwChoose which, const SlwChoice *choice);
void slw_transaction_set_throttle (SlwTransaction *transaction, SlwThrottle *throttle);

/* Stage normally follows a site that moves on to another release. For a front end that has shown
 * the summary to a player, this makes it fail as SLW_ERROR_SUPERSEDED instead. */
void slw_transaction_hold_to_summary (SlwTransaction *transaction);

/* The counter of whichever step runs. Any thread may sample it at any time. */
SlwProgress *slw_transaction_get_progress (SlwTransaction *transaction);

/* Finishes an interrupted commit, finds the target, scans and plans. It fetches no game data, and
 * holds no lock afterwards. */
SlwSummary *slw_transaction_prepare (SlwTransaction *transaction, GCancellable *cancellable,
                                     GError **error);

/* Asks the server for sizes that the feed lacks, for at most @microseconds, or until done if that
 * is 0. Optional and repeatable while the summary says measurable. Cancelling it does not spend the
 * transaction. */
SlwSummary *slw_transaction_measure (SlwTransaction *transaction, gint64 microseconds,
                                     GCancellable *cancellable, GError **error);

/* Takes the updater's lock, checks that the folder can hold the release, and builds the changed
 * files beside the install, which stays whole and playable. */
gboolean slw_transaction_stage (SlwTransaction *transaction, GCancellable *cancellable,
                                GError **error);

/* Swaps the staged files in, and drops the lock. While the game runs it waits, or fails as
 * SLW_ERROR_BUSY. Only the wait can be cancelled. */
SlwOutcome *slw_transaction_commit (SlwTransaction *transaction, gboolean wait_for_game,
                                    GCancellable *cancellable, GError **error);

/* After a failed stage: the paths of the files that could not be fetched. Never NULL. */
const char *const *slw_transaction_get_failed_files (SlwTransaction *transaction);

/* After prepare, even a failed one: what was set aside as it finished an interrupted commit. The
 * outcome's other members are empty. */
SlwOutcome *slw_transaction_dup_recovery (SlwTransaction *transaction);
