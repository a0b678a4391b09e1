/* The commit, and its recovery, which is the same walk from wherever the journal stands.
 *
 * The journal's file name says how far it has come:
 *
 *   journal.clear -> journal.fill -> (ledger.next becomes the ledger) -> disposal
 *        |                |
 *        |           journal.unfill
 *        v                v
 *        +---------> journal.restore -> disposal
 *
 * The filesystem is flushed before each change of name, so a power cut cannot reorder them. */
#pragma once

#include "install/journal.h"

/* Runs @journal and makes @next the ledger. The caller holds the updater's lock and has locked the
 * game out. On failure the old release is back. Fills in what @outcome says was set aside. */
gboolean slw_commit (const SlwInstallDir *dir, const SlwJournal *journal, const SlwLedger *next,
                     SlwOutcome *outcome, SlwProgress *progress, GError **error);

/* Whether an interrupted commit has left the folder between two releases. */
gboolean slw_commit_is_half_done (const SlwInstallDir *dir);

/* Fails if an earlier commit could not empty its holding folder, which may have the player's files.
 */
gboolean slw_commit_check_tidy (const SlwInstallDir *dir, GError **error);

/* Finishes or undoes an interrupted commit, if there is one, taking the locks that the caller
 * lacks. It fails only if the folder holds no whole release afterwards. @outcome is as for
 * slw_commit(). */
gboolean slw_commit_recover (SlwInstallDir *dir, SlwOutcome *outcome, SlwProgress *progress,
                             GError **error);
