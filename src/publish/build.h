/* Lists a game's build folder for publishing, in any format. */
#pragma once

#include "core/game.h"

typedef struct
{
  char *path;
  char *target; /* of a link */
  GStrv keys;   /* the public halves of the secret keys in it, or NULL */
  guint64 size;
  SlwFileType type; /* a folder only if it is empty */
} SlwBuildFile;

typedef struct
{
  char *dir;
  int root;           /* a descriptor of the build folder */
  GArray *files;      /* SlwBuildFile, in strcmp() order */
  GPtrArray *remarks; /* sentences for the publisher: what was left out or marked executable */
  gboolean is_site;   /* it is to be published into its own folder */
} SlwBuild;

/* Leaves out the game's Exclude, version-control folders, Unity's do-not-ship folders and the
 * folder @site. Refuses a build that is empty, holds a secret key, lacks the file that Exec names,
 * or has a path that no client would accept. @site and @game may be NULL. */
SlwBuild *slw_build_open (const char *dir, const char *site, const SlwGame *game,
                          GCancellable *cancellable, GError **error);

/* Marks the file that Exec names as executable, or refuses a build without it. Opening a build does
 * this for the game's rules. */
gboolean slw_build_check_program (SlwBuild *build, const SlwRules *rules, GError **error);

/* Refuses a build that holds the secret half of @public_key, or with NULL any secret key. Opening a
 * build does this for the game's keys. */
gboolean slw_build_check_key (const SlwBuild *build, const char *public_key, GError **error);

/* Refuses a build that is its own site, for a format that puts more than a manifest there. */
gboolean slw_build_check_apart (const SlwBuild *build, GError **error);

void slw_build_free (SlwBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwBuild, slw_build_free)
