#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  return slw_fail (error, SLW_ERROR_FAILED, "This command is not written yet.");
}

const SlwVerb slw_verb_withdraw = {
  .name = "withdraw",
  .summary = N_("Take a release back."), .needs = SLW_NEEDS_GAME_FILE, .run = run,
  };
