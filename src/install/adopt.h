/* Decides which of a target's files are already in the folder: those that the ledger vouches for,
 * and those that someone else put there, such as an in-game updater. */
#pragma once

#include "install/scan.h"

/* Fills in the scan's target, and what it knows of the saved manifest. */
gboolean slw_adopt (SlwScan *scan, const SlwScanRequest *request, SlwProgress *progress,
                    GCancellable *cancellable, GError **error);
