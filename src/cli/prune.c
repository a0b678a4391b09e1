#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  return slw_fail (error, SLW_ERROR_FAILED, "This command is not written yet.");
}

const SlwVerb slw_verb_prune = {
  .name = "prune",
  .summary = N_("Drop old releases and their data."), .needs = SLW_NEEDS_GAME_FILE, .run = run,
  };
