/* When the bundled copy is to be installed, and how its content is recognised in a feed's. */
#pragma once

#include "install/ledger.h"

/* Whether @bundle should replace what @ledger has: nothing is installed, or a launcher update has
 * brought a newer bundle. */
gboolean slw_bundle_is_due (const SlwRelease *bundle, const SlwLedger *ledger);

/* A feed with no digests tags each file by what its server says, so its tags never equal the
 * bundle's. This gives @release the bundle's tag for each file that is as long, and no newer. */
void slw_bundle_lend_tags (const SlwRelease *bundle, SlwRelease *release);
