/* A verb's command line, and the options that verbs share. */
#pragma once

#include "cli/cli.h"

/* Parses @argv, which starts with the verb's name, and loads what the verb needs into @cli. It
 * prints the help and exits for --help. */
gboolean slw_options_apply (SlwCli *cli, const SlwVerb *verb, char **argv, GError **error);
