#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  return slw_fail (error, SLW_ERROR_FAILED, "This command is not written yet.");
}

const SlwVerb slw_verb_uninstall = {
  .name = "uninstall",
  .summary = N_("Remove the game's files, and keep the player's."), .needs = SLW_NEEDS_INSTALL,
                 .run = run,
  };
