/* Works out a commit's steps from a staged scan and the folder as it is now. The game may have
 * written to it since the scan, so call this with the game locked out. */
#pragma once

#include "install/journal.h"

typedef struct
{
  const SlwInstallDir *dir;
  const SlwLedger *ledger; /* the one in force */
  const SlwScan *scan;
  gboolean ignore_modes;
  gboolean replace_manifest;
} SlwDraftRequest;

/* Fails if a staged file is no longer as staging left it. */
SlwJournal *slw_journal_draft (const SlwDraftRequest *request, GError **error);
