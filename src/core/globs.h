/* A list of path patterns, as the game file's Keep, Exclude and Paths give them. "*" and "?" are
 * wildcards, and "*" crosses "/". A pattern that matches a folder matches all inside it.
 * Immutable, so any thread may use one. */
#pragma once

#include <glib.h>

typedef struct SlwGlobs SlwGlobs;

/* @patterns may be NULL, which matches nothing. */
SlwGlobs *slw_globs_new (const char *const *patterns);
void slw_globs_free (SlwGlobs *globs);
gboolean slw_globs_match (const SlwGlobs *globs, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwGlobs, slw_globs_free)
