#include "cli/cli.h"

#include <glib/gi18n-lib.h>

#include "install/resolve.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  g_auto (GStrv) paths =
      slw_resolve (cli->game, cli->dir, cli->arguments[0], cli->cancellable, error);

  if (!paths)
    return FALSE;

  for (GStrv path = paths; *path; path++)
    slw_cli_print (cli, "%s", *path);
  json_object_set_array_member (cli->result, "paths",
                                slw_cli_json_strings ((const char *const *) paths));
  return TRUE;
}

const SlwVerb slw_verb_resolve = {
  .name = "resolve",
  .summary = N_("Print the files that a game must load for an asset."),
  .synopsis = "NAME",
  .min_arguments = 1,
  .max_arguments = 1,
  .needs = SLW_NEEDS_INSTALL,
  .run = run,
};
