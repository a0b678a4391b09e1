#include <glib/gi18n-lib.h>
#include <signal.h>

#include "cli/interrupt.h"
#include "cli/steps.h"
#include "core/error.h"
#include "core/log.h"
#include "install/launch.h"

#define SHOWN_LOG_LINES 20

static char *launch_options;

static const GOptionEntry options[] = {
  { "options", 0, 0, G_OPTION_ARG_FILENAME, &launch_options,
    /* xgettext:no-c-format */
    N_("Launch options, such as “gamemoderun %command% -windowed”"), N_("TEXT") },
  G_OPTION_ENTRY_NULL,
};

static void
warn_of_damage (const SlwSummary *summary)
{
  guint count = g_strv_length (summary->damaged);

  if (count > 0)
    slw_cli_warn (
        g_dngettext (GETTEXT_PACKAGE, "%'u file is missing or changed (%s). Run “slipway repair”.",
                     "%'u files are missing or changed, such as %s. Run “slipway repair”.", count),
        count, summary->damaged[0]);
}

/* The start-up check. An installed game stays playable whatever becomes of its unattended work. */
static gboolean
settle (SlwCli *cli, GError **error)
{
  g_autoptr (SlwTransaction) local = slw_transaction_new (cli->game, cli->dir, SLW_INTENT_LOCAL);
  g_autoptr (GError) cause = NULL;
  g_autoptr (SlwSummary) summary = slw_steps_prepare (cli, local, &cause);
  g_autoptr (SlwOutcome) outcome = NULL;

  if (summary != NULL && summary->unattended)
    outcome = slw_steps_apply (cli, local, &cause);
  if (summary != NULL && (outcome == NULL || outcome->written[0] == NULL))
    warn_of_damage (summary);
  if (cause == NULL || g_error_matches (cause, SLW_ERROR, SLW_ERROR_BUSY))
    return TRUE;

  if (summary == NULL || !summary->installed || g_cancellable_is_cancelled (cli->cancellable))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  if (summary->verdict != SLW_VERDICT_UP_TO_DATE)
    slw_cli_warn ("%s", cause->message);
  return TRUE;
}

/* Ctrl-C is meant for the game, which is in another session. Otherwise it outlives us. */
static gboolean
wait_for_game (SlwCli *cli, GSubprocess *keeper, GError **error)
{
  if (g_subprocess_wait (keeper, cli->cancellable, NULL))
    return TRUE;
  if (slw_interrupt_get_signal () != SIGINT)
    return !g_cancellable_set_error_if_cancelled (cli->cancellable, error);
  g_subprocess_send_signal (keeper, SIGINT);
  return g_subprocess_wait (keeper, NULL, error);
}

static void
show_log (const SlwCli *cli)
{
  g_autofree char *path = slw_log_dup_path (cli->game, SLW_LOG_GAME);
  g_autofree char *tail = slw_log_dup_tail (path, SHOWN_LOG_LINES);

  if (tail != NULL)
    slw_cli_warn (_("The game's output, in %s, ends with:\n%s"), path, tail);
}

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (GSubprocess) keeper = NULL;

  if (!settle (cli, error))
    return FALSE;
  keeper =
      slw_launch (cli->game, cli->dir, launch_options, (const char *const *) cli->arguments, error);
  if (keeper == NULL || !wait_for_game (cli, keeper, error))
    return FALSE;

  cli->status = g_subprocess_get_if_exited (keeper) ? g_subprocess_get_exit_status (keeper)
                                                    : 128 + g_subprocess_get_term_sig (keeper);
  json_object_set_int_member (cli->result, "status", cli->status);
  if (cli->status == 0 || g_cancellable_is_cancelled (cli->cancellable))
    return TRUE;
  show_log (cli);
  g_propagate_error (error, slw_launch_diagnose (cli->game, cli->status));
  return FALSE;
}

const SlwVerb slw_verb_launch = {
  .name = "launch",
  .summary = N_("Start the game."),
  .synopsis = "[-- ARGUMENT…]",
  .max_arguments = G_MAXUINT,
  .needs = SLW_NEEDS_INSTALL,
  .dir_is_enough = TRUE,
  .options = options,
  .run = run,
};
