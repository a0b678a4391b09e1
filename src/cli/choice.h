/* The options with which a player chooses a channel, a version and components. */
#pragma once

#include "cli/steps.h"

extern const GOptionEntry slw_choice_options[];

/* Prepares an update with those options, and returns the transaction in @transaction. A version or
 * component that cannot be had as it was asked for is an error. @keeps says whether the caller will
 * commit the choice. */
SlwSummary *slw_choice_prepare (SlwCli *cli, gboolean keeps, SlwTransaction **transaction,
                                GError **error);
