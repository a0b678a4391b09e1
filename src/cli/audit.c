#include <glib/gi18n-lib.h>

#include "cli/bar.h"
#include "cli/cli.h"
#include "core/error.h"
#include "site/audit.h"

static SlwAudit *
audit_with_bar (SlwCli *cli, GError **error)
{
  g_autoptr (SlwThrottle) throttle = slw_throttle_new ();
  g_autoptr (SlwProgress) progress = slw_progress_new ();
  G_GNUC_UNUSED g_autoptr (SlwBar) bar = slw_bar_start (progress);

  slw_throttle_set_rate (throttle, cli->rate);
  return slw_audit_run (cli->game, throttle, progress, cli->cancellable, error);
}

static void
tell_damage (SlwCli *cli, const SlwAudit *audit)
{
  JsonArray *list = json_array_new ();

  for (guint i = 0; i < audit->damaged->len; i++)
    {
      const GError *cause = audit->causes->pdata[i];
      JsonObject *entry = json_object_new ();

      json_object_set_string_member (entry, "url", audit->damaged->pdata[i]);
      json_object_set_string_member (entry, "code", slw_error_name (cause));
      json_object_set_string_member (entry, "message", cause->message);
      json_array_add_object_element (list, entry);
      slw_cli_print (cli, "  %s", cause->message);
    }
  json_object_set_array_member (cli->result, "damaged", list);
}

static void
tell_warnings (SlwCli *cli, const SlwAudit *audit)
{
  JsonArray *list = json_array_new ();

  for (guint i = 0; i < audit->warnings->len; i++)
    {
      json_array_add_string_element (list, audit->warnings->pdata[i]);
      slw_cli_warn ("%s", (const char *) audit->warnings->pdata[i]);
    }
  json_object_set_array_member (cli->result, "warnings", list);
}

/* With no key to check it by, a signed feed is refused however sound it is. */
static gboolean
is_damaged_feed (const SlwGame *game, const GError *error)
{
  return (g_error_matches (error, SLW_ERROR, SLW_ERROR_SIGNATURE) && game->public_keys[0] != NULL)
         || g_error_matches (error, SLW_ERROR, SLW_ERROR_FEED_INVALID)
         || g_error_matches (error, SLW_ERROR, SLW_ERROR_CORRUPT);
}

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwAudit) audit = audit_with_bar (cli, error);
  g_autofree char *size = NULL;
  guint damaged;

  if (audit == NULL)
    {
      if (is_damaged_feed (cli->game, *error))
        cli->status = SLW_EXIT_DAMAGE;
      return FALSE;
    }

  size = g_format_size (audit->bytes);
  damaged = audit->damaged->len;
  json_object_set_int_member (cli->result, "releases", audit->releases);
  json_object_set_int_member (cli->result, "objects", audit->objects);
  json_object_set_int_member (cli->result, "download_bytes", (gint64) audit->bytes);
  if (damaged == 0)
    slw_cli_print (cli,
                   g_dngettext (GETTEXT_PACKAGE, "Checked %'u object (%s): it is intact.",
                                "Checked %'u objects (%s): all are intact.", audit->objects),
                   audit->objects, size);
  else
    slw_cli_print (cli,
                   g_dngettext (GETTEXT_PACKAGE, "%'u object of %'u is missing or damaged:",
                                "%'u objects of %'u are missing or damaged:", damaged),
                   damaged, audit->objects);
  tell_damage (cli, audit);
  if (damaged > 0)
    {
      slw_cli_print (cli, _("Upload them again, in binary mode if you use FTP."));
      cli->status = SLW_EXIT_DAMAGE;
    }
  tell_warnings (cli, audit);
  return TRUE;
}

const SlwVerb slw_verb_audit = {
  .name = "audit",
  .summary = N_("Check the live site as a player would."),
  .needs = SLW_NEEDS_FEED,
  .transfers = TRUE,
  .run = run,
};
