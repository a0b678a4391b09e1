/* What the parts of a transaction share. */
#pragma once

#include "install/plan.h"
#include "install/transaction.h"
#include "site/site.h"

struct SlwTransaction
{
  SlwGame *game;
  char *path;
  SlwIntent intent;
  SlwChoose chosen; /* the members of wish that count */
  SlwChoice wish;
  gboolean holds_to_summary;
  SlwThrottle *throttle;
  SlwProgress *progress;

  /* What is there. */
  SlwInstallDir *dir;
  SlwLedger *ledger;
  SlwSurvey *installed; /* NULL if no release is */
  gboolean deep;        /* the survey trusted no record */

  /* What there is to be had. Each may be NULL. */
  SlwSite *site;
  SlwOffer *offer;
  SlwSite *bundle_site;
  SlwRelease *bundle;

  /* What is to be done. The target is NULL only if there is nothing to install from. */
  SlwChoice choice;
  SlwRelease *target;
  SlwRules *rules;
  GStrv components;
  char *notice;
  SlwScan *scan;
  SlwPlan *plan;
  gboolean without_patches;
  gboolean without_bundle;
  gboolean measured;

  /* What has been done. */
  SlwOutcome *recovery; /* only what it set aside */
  gboolean staged;
  gboolean ignore_modes;
  guint64 downloaded;
  GPtrArray *failed_files;
};

/* transaction.c: frees what prepare found and opened, but for the folder and the target. */
void slw_transaction_forget_findings (SlwTransaction *self);

/* Whether the target is what the feed offers now. Only then is it known that whatever else has been
 * staged is no longer wanted. */
static inline gboolean
slw_transaction_aims_at_latest (const SlwTransaction *self)
{
  return self->intent == SLW_INTENT_UPDATE && self->offer != NULL;
}

/* target.c */

/* Reads the ledger and surveys the install afresh, picks the target that the intent calls for, and
 * scans and plans for it. */
gboolean slw_transaction_aim (SlwTransaction *self, GCancellable *cancellable, GError **error);

/* Scans and plans again for the same target, reading the feed if that now means a download. */
gboolean slw_transaction_replan (SlwTransaction *self, GCancellable *cancellable, GError **error);

/* Reads the feed again, and takes its release if that is another. Returns whether it did. */
gboolean slw_transaction_follow_site (SlwTransaction *self, GCancellable *cancellable);

/* components.c */

/* Brings the choice up to date with the target's rules, and works out the components to install. */
gboolean slw_transaction_select_components (SlwTransaction *self, GError **error);

/* next-ledger.c */

/* The ledger as the commit is to leave it. */
SlwLedger *slw_transaction_dup_next_ledger (const SlwTransaction *self);

/* Whether the commit has anything to do in the folder, and in the ledger. */
gboolean slw_transaction_changes_folder (const SlwTransaction *self);
gboolean slw_transaction_replaces_manifest (const SlwTransaction *self);

typedef enum
{
  SLW_LEDGER_SAME,
  SLW_LEDGER_REFRESHED, /* only what would save time at the next start */
  SLW_LEDGER_CHANGED,
} SlwLedgerChange;

SlwLedgerChange slw_transaction_changes_ledger (const SlwTransaction *self);

/* Puts what the feed said into the ledger in memory. Returns whether that was news. */
gboolean slw_transaction_note_offer (SlwTransaction *self);

/* summarize.c */
SlwSummary *slw_transaction_summarize (const SlwTransaction *self);

/* transaction-stage.c and transaction-commit.c: the steps, less their handling of failure. */
gboolean slw_transaction_run_stage (SlwTransaction *self, GCancellable *cancellable,
                                    GError **error);
gboolean slw_transaction_run_commit (SlwTransaction *self, gboolean wait_for_game,
                                     SlwOutcome *outcome, GCancellable *cancellable,
                                     GError **error);
