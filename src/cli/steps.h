/* A transaction's steps as the player's verbs run and tell them. */
#pragma once

#include "cli/cli.h"
#include "install/transaction.h"

/* Prepares, under a progress bar. The speed limit holds from here on. */
SlwSummary *slw_steps_prepare (SlwCli *cli, SlwTransaction *transaction, GError **error);

/* Stages and commits, under a progress bar, and says what was set aside. */
SlwOutcome *slw_steps_apply (SlwCli *cli, SlwTransaction *transaction, GError **error);

/* Sets the members that the results of check, update, verify and repair all have. */
void slw_steps_set_result (SlwCli *cli, const char *version, guint files, guint64 download_bytes);

/* Prints paths as an indented list, and sets them as the result's member @name. */
void slw_steps_list (SlwCli *cli, const char *name, GStrv paths);

/* Says how many files in the folder are not the game's, if there are any. */
void slw_steps_tell_foreign (SlwCli *cli, const SlwSummary *summary);

/* "Starfall 1.4", or the name alone if @version is NULL. */
char *slw_steps_dup_title (const SlwCli *cli, const char *version);
