#include <glib/gi18n-lib.h>

#include "cli/cli.h"
#include "install/report.h"

#define PORTAL_PATIENCE_MS 1000

/* In a Flatpak the network reads as absent until the portal's answer has been dispatched. */
static void
wait_for_network_state (void)
{
  GNetworkMonitor *monitor = g_network_monitor_get_default ();
  g_autoptr (GSource) patience = g_timeout_source_new (PORTAL_PATIENCE_MS);
  gint64 deadline = g_get_monotonic_time () + PORTAL_PATIENCE_MS * G_TIME_SPAN_MILLISECOND;

  g_source_set_dummy_callback (patience);
  g_source_attach (patience, NULL);
  while (!g_network_monitor_get_network_available (monitor) && g_get_monotonic_time () < deadline)
    g_main_context_iteration (NULL, TRUE);
  g_source_destroy (patience);
}

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autofree char *report = NULL;

  wait_for_network_state ();
  report = slw_report_build (cli->game, cli->dir, NULL);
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
