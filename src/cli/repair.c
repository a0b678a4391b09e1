#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  return slw_fail (error, SLW_ERROR_FAILED, "This command is not written yet.");
}

const SlwVerb slw_verb_repair = {
  .name = "repair",
  .summary = N_("Restore missing or changed files."), .needs = SLW_NEEDS_INSTALL, .run = run,
  };
