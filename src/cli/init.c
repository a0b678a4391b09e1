#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  return slw_fail (error, SLW_ERROR_FAILED, "This command is not written yet.");
}

const SlwVerb slw_verb_init = {
  .name = "init",
  .summary = N_("Create a game file and a signing key."), .needs = SLW_NEEDS_NOTHING, .run = run,
  };
