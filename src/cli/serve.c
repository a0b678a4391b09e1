#include <glib/gi18n-lib.h>

#include "cli/cli.h"
#include "core/error.h"
#include "net/server.h"

static int port = 8080;

static const GOptionEntry options[] = {
  { "port", 0, 0, G_OPTION_ARG_INT, &port, N_("The port, or 0 for any free one (default: 8080)"),
    N_("PORT") },
  G_OPTION_ENTRY_NULL,
};

static void
wait_for_interrupt (GCancellable *cancellable)
{
  GPollFD watched;

  g_cancellable_make_pollfd (cancellable, &watched);
  while (!g_cancellable_is_cancelled (cancellable))
    g_poll (&watched, 1, -1);
  g_cancellable_release_fd (cancellable);
}

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwServer) server = NULL;

  if (port < 0 || port > G_MAXUINT16)
    return slw_fail (error, SLW_ERROR_USAGE, _("The port must be a number from 0 to 65535."));
  server = slw_server_start (cli->arguments[0], (guint16) port, cli->rate, error);
  if (server == NULL)
    return FALSE;

  slw_cli_print (cli, _("Serving %s at %s"), cli->arguments[0], slw_server_get_url (server));
  json_object_set_string_member (cli->result, "url", slw_server_get_url (server));
  slw_cli_print_result (cli);
  wait_for_interrupt (cli->cancellable);
  return TRUE;
}

const SlwVerb slw_verb_serve = {
  .name = "serve",
  .summary = N_("Serve a site on this computer, for testing."),
  .synopsis = "SITE",
  .min_arguments = 1,
  .max_arguments = 1,
  .needs = SLW_NEEDS_NOTHING,
  .transfers = TRUE,
  .options = options,
  .run = run,
};
