#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  return slw_fail (error, SLW_ERROR_FAILED, "This command is not written yet.");
}

const SlwVerb slw_verb_update = {
  .name = "update",
  .summary =
      N_("Install the game, or bring it up to date."), .needs = SLW_NEEDS_INSTALL, .run = run,
  };
