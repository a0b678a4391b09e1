#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  return slw_fail (error, SLW_ERROR_FAILED, "This command is not written yet.");
}

const SlwVerb slw_verb_audit = {
  .name = "audit",
  .summary = N_ ("Check the live site as a player would."),
  .needs = SLW_NEEDS_FEED,
  .run = run,
};
