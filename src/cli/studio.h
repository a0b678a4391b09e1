/* What the verbs that change a native site share. */
#pragma once

#include "cli/cli.h"
#include "publish/edit.h"

/* Their options write here. */
extern SlwEditOptions slw_studio_options;

/* clang-format off */
#define SLW_STUDIO_KEY_OPTIONS \
  { "key", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &slw_studio_options.key_paths, \
    N_("A secret key to sign with; repeat it while rotating keys"), N_("FILE") }, \
  { "retire-keys", 0, 0, G_OPTION_ARG_NONE, &slw_studio_options.retire_keys, \
    N_("Stop signing with earlier keys that are not given"), NULL }
/* clang-format on */

SlwEdit *slw_studio_begin_edit (const SlwCli *cli, const char *site, GError **error);

/* Prints sentences, and puts them in the result. */
void slw_studio_print_remarks (SlwCli *cli, const GPtrArray *remarks);

/* Prints @tracks (SlwTrack) with their releases, and puts them in the result. */
void slw_studio_print_tracks (SlwCli *cli, const GPtrArray *tracks);
