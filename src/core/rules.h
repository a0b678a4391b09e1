/* The part of a game file that publish records in a native release: Exec, Keep and the components.
 * Immutable, so any thread may use one. */
#pragma once

#include "core/globs.h"
#include "core/release.h"

#define SLW_GAME_GROUP "Game"
#define SLW_MAX_COMPONENTS 500

typedef struct
{
  char *id;
  char *name; /* in the user's language */
  SlwGlobs *paths;
  GStrv requirements; /* ids, never NULL */
  gboolean is_default;
} SlwComponent;

typedef struct
{
  GStrv exec;            /* split as a shell would, or NULL */
  SlwGlobs *keep;        /* never NULL */
  GPtrArray *components; /* SlwComponent, never NULL */
  char *text;            /* all of the above as a key file, for a release's rules */
} SlwRules;

SlwRules *slw_rules_ref (SlwRules *rules);
void slw_rules_unref (SlwRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwRules, slw_rules_unref)

/* Reads the rules in a game file. Components may require each other in a cycle, and then come
 * together. Requiring one that does not exist is SLW_ERROR_GAME_FILE. */
SlwRules *slw_rules_read (GKeyFile *file, GError **error);

/* The keys that the rules read in @group, or NULL if it is none of theirs. */
const char *const *slw_rules_get_keys (const char *group);

/* A list of patterns in a game file. */
SlwGlobs *slw_rules_read_globs (GKeyFile *file, const char *group, const char *key);

/* Refuses the id of a game or a component that is not safe as a file name, in a GSettings path or
 * in a list. */
gboolean slw_rules_check_id (const char *id, GError **error);

/* Reads the text that a release records. */
SlwRules *slw_rules_parse (const char *text, GError **error);

/* The rules that hold for @release: those that it records, else @fallback. A release that records
 * no Exec takes @fallback's. */
SlwRules *slw_rules_for_release (const SlwRelease *release, SlwRules *fallback, GError **error);

/* The path in a release that Exec names, cleaned of "./"; NULL if Exec is absolute or unset. */
char *slw_rules_dup_program (const SlwRules *rules);

const SlwComponent *slw_rules_find_component (const SlwRules *rules, const char *id);

/* The ids of @chosen, or of the default components if it is NULL, and of all that they require, in
 * the rules' order. Ids that the rules lack are left out. */
GStrv slw_rules_select (const SlwRules *rules, const char *const *chosen);

/* Whether @path is in no component, or in one of @selected. */
gboolean slw_rules_wants (const SlwRules *rules, const char *const *selected, const char *path);
