#include "config.h"

#include <glib/gi18n-lib.h>
#include <langinfo.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>

#include "cli/interrupt.h"
#include "cli/options.h"
#include "core/error.h"

static const SlwVerb *const player_verbs[] = {
  &slw_verb_check,     &slw_verb_update, &slw_verb_verify,
  &slw_verb_repair,    &slw_verb_launch, &slw_verb_resolve,
  &slw_verb_uninstall, &slw_verb_report, NULL,
};

static const SlwVerb *const studio_verbs[] = {
  &slw_verb_init,    &slw_verb_publish,  &slw_verb_releases,
  &slw_verb_promote, &slw_verb_withdraw, &slw_verb_prune,
  &slw_verb_audit,   &slw_verb_serve,    NULL,
};

static const SlwVerb *
find_verb (const SlwVerb *const *verbs, const char *name)
{
  while (*verbs != NULL && !g_str_equal ((*verbs)->name, name))
    verbs++;
  return *verbs;
}

static void
print_verbs (const SlwCli *cli, const char *heading, const SlwVerb *const *verbs)
{
  slw_cli_print (cli, "\n%s", heading);
  for (; *verbs != NULL; verbs++)
    slw_cli_print (cli, "  %-10s %s", (*verbs)->name, _((*verbs)->summary));
}

static void
print_help (const SlwCli *cli)
{
  slw_cli_print (cli, _("Usage: slipway COMMAND [OPTION…]"));
  print_verbs (cli, _("For players:"), player_verbs);
  print_verbs (cli, _("For studios:"), studio_verbs);
  slw_cli_print (cli, "\n%s", _("Run “slipway COMMAND --help” for a command's options."));
}

static gboolean
run (SlwCli *cli, char **argv, GError **error)
{
  const char *name = argv[0];
  const SlwVerb *verb;
  g_autofree char *program = NULL;

  if (name == NULL)
    return slw_fail (error, SLW_ERROR_USAGE, _("No command was given."));
  if (g_str_equal (name, "help") && argv[1] != NULL && argv[1][0] != '-')
    {
      name = argv[0] = argv[1];
      argv[1] = (char *) "--help";
    }
  if (g_str_equal (name, "--help") || g_str_equal (name, "-h") || g_str_equal (name, "help"))
    {
      print_help (cli);
      return TRUE;
    }
  if (g_str_equal (name, "--version"))
    {
      slw_cli_print (cli, "slipway %s", PACKAGE_VERSION);
      json_object_set_string_member (cli->result, "version", PACKAGE_VERSION);
      return TRUE;
    }

  if (name[0] == '-')
    return slw_fail (error, SLW_ERROR_USAGE, _("The command comes first, before “%s”."), name);

  verb = find_verb (player_verbs, name);
  if (verb == NULL)
    verb = find_verb (studio_verbs, name);
  if (verb == NULL)
    return slw_fail (error, SLW_ERROR_USAGE, _("There is no command “%s”."), name);

  program = g_strconcat ("slipway ", name, NULL);
  g_set_prgname (program);
  if (!slw_options_apply (cli, verb, argv, error))
    return FALSE;
#ifdef M_MMAP_THRESHOLD
  /* glibc would raise this as frames and manifests come and go, and then keep their memory. */
  if (verb->needs >= SLW_NEEDS_FEED)
    mallopt (M_MMAP_THRESHOLD, 640 * 1024);
#endif
  cli->cancellable = slw_interrupt_watch ();
  return verb->run (cli, error);
}

static void
report_failure (SlwCli *cli, const GError *error)
{
  gboolean is_usage = g_error_matches (error, SLW_ERROR, SLW_ERROR_USAGE);
  JsonObject *details = json_object_new ();

  json_object_set_string_member (details, "code", slw_error_name (error));
  json_object_set_string_member (details, "message", error->message);
  g_clear_pointer (&cli->result, json_object_unref);
  cli->result = json_object_new ();
  json_object_set_object_member (cli->result, "error", details);

  if (!cli->json && is_usage)
    {
      slw_cli_warn ("%s", error->message);
      slw_cli_warn (_("Run “%s --help” for help."), g_get_prgname () ?: "slipway");
    }
  else if (!cli->json)
    slw_cli_warn ("%s [%s]", error->message, slw_error_name (error));

  if (cli->status == SLW_EXIT_DONE)
    cli->status = is_usage ? SLW_EXIT_USAGE : SLW_EXIT_FAILED;
}

/* Known before parsing, so that a script gets its usage errors as JSON too. */
static gboolean
wants_json (char **argv)
{
  for (; *argv != NULL && !g_str_equal (*argv, "--"); argv++)
    if (g_str_equal (*argv, "--json"))
      return TRUE;
  return FALSE;
}

static void
set_up_locale (void)
{
  setlocale (LC_ALL, "");
  /* Build servers often have no locale, and GLib would refuse every argument that is not ASCII. */
  if (g_str_equal (nl_langinfo (CODESET), "ANSI_X3.4-1968"))
    setlocale (LC_CTYPE, "C.UTF-8");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

/* A write past "ulimit -f" then fails, and is explained. SIG_IGN would pass on to the game. */
static void
survive_signal (int number)
{
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  SlwCli cli = { .json = wants_json (argv), .result = json_object_new () };

  g_log_writer_default_set_use_stderr (TRUE);
  set_up_locale ();
  signal (SIGXFSZ, survive_signal);
  if (!run (&cli, argv + 1, &error))
    report_failure (&cli, error);
  slw_cli_print_result (&cli);
  if (cli.status == SLW_EXIT_DONE && (fflush (stdout) != 0 || ferror (stdout)))
    {
      slw_cli_warn ("%s", _("The output could not be written."));
      cli.status = SLW_EXIT_FAILED;
    }

  g_strfreev (cli.arguments);
  g_free (cli.dir);
  g_clear_pointer (&cli.game, slw_game_unref);
  return cli.status;
}
