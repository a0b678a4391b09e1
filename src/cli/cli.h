/* What the verbs of the slipway command share. A verb is one file that defines an SlwVerb. main.c
 * parses its options, loads what it needs, runs it, and prints its error or its JSON result. */
#pragma once

#include <json-glib/json-glib.h>

#include "core/game.h"

enum
{
  SLW_EXIT_DONE,
  SLW_EXIT_FAILED,
  SLW_EXIT_USAGE, /* for SLW_ERROR_USAGE */
  SLW_EXIT_DAMAGE,
};

/* What is loaded before a verb runs. Each level has the options of those before it. */
typedef enum
{
  SLW_NEEDS_NOTHING,   /* --json */
  SLW_NEEDS_GAME_FILE, /* --game; the game is NULL if there is none */
  SLW_NEEDS_FEED,      /* --feed and --allow-insecure; there is a game */
  SLW_NEEDS_INSTALL,   /* --dir; there is a folder, and the launcher's log is on */
} SlwNeeds;

typedef struct
{
  GStrv arguments; /* those that are not options; never NULL */
  SlwGame *game;
  char *dir;    /* absolute */
  guint64 rate; /* the speed limit in bytes a second, or 0 */
  gboolean json;
  GCancellable *cancellable; /* cancelled by Ctrl-C or SIGTERM */

  /* For the verb to set. */
  JsonObject *result; /* printed for --json when the verb succeeds */
  int status;         /* SLW_EXIT_DONE at first; if set, it also stands after a failure */
} SlwCli;

typedef struct
{
  const char *name;
  const char *summary;  /* one sentence, marked with N_() */
  const char *synopsis; /* its arguments, such as "BUILD --to SITE", or NULL */
  guint min_arguments;
  guint max_arguments;
  SlwNeeds needs;
  gboolean transfers;          /* it moves game data, and so takes --limit-rate */
  gboolean dir_is_enough;      /* the ledger has all that it needs to know of the game */
  const GOptionEntry *options; /* or NULL */
  gboolean (*run) (SlwCli *cli, GError **error);
} SlwVerb;

extern const SlwVerb slw_verb_check, slw_verb_update, slw_verb_verify, slw_verb_repair,
    slw_verb_launch, slw_verb_resolve, slw_verb_uninstall, slw_verb_report;
extern const SlwVerb slw_verb_init, slw_verb_publish, slw_verb_releases, slw_verb_promote,
    slw_verb_withdraw, slw_verb_prune, slw_verb_audit, slw_verb_serve;

/* Prints a line on stdout at once, unless --json was given. Control characters are made visible. */
void slw_cli_print (const SlwCli *cli, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The same on stderr, after the command's name, with or without --json. */
void slw_cli_warn (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Prints the result now if --json was given, for a verb that goes on running. It is printed once.
 */
void slw_cli_print_result (SlwCli *cli);

/* A JSON array of @strings, for json_object_set_array_member(). */
JsonArray *slw_cli_json_strings (const char *const *strings);
