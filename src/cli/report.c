#include <glib/gi18n-lib.h>

#include "cli/cli.h"
#include "install/report.h"

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autofree char *report = slw_report_build (cli->game, cli->dir, NULL);

  json_object_set_string_member (cli->result, "report", report);
  slw_cli_print (cli, "%s", g_strchomp (report));
  return TRUE;
}

const SlwVerb slw_verb_report = {
  .name = "report",
  .summary = N_("Print a report for the game's support staff."),
  .needs = SLW_NEEDS_INSTALL,
  .run = run,
};
