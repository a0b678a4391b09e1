#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  return slw_fail (error, SLW_ERROR_FAILED, "This command is not written yet.");
}

const SlwVerb slw_verb_publish = {
  .name = "publish",
  .summary =
      N_("Add a build to a site as a new release."), .needs = SLW_NEEDS_GAME_FILE, .run = run,
  };
