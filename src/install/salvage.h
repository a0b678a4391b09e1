/* Looks for missing pieces in files that nothing describes: an old version with no ledger, a file
 * that the player renamed, what was staged for a release since replaced. */
#pragma once

#include "install/scan.h"

/* Adds to the scan's places, and counts its foreign files. */
gboolean slw_salvage (SlwScan *scan, const SlwScanRequest *request, SlwProgress *progress,
                      GCancellable *cancellable, GError **error);
