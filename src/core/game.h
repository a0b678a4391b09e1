/* The game file, game.ini. A game is immutable once a front end has applied its options, and then
 * any thread may use it. */
#pragma once

#include "core/rules.h"

typedef struct
{
  char *id;          /* safe as a file name and in a GSettings path */
  gboolean has_file; /* FALSE if it was made from a feed's address alone; the id is then made up */
  char *name;        /* in the user's language */
  char *feed;        /* an absolute URI: http, https or file */
  GStrv mirrors;     /* absolute URIs of the same feed elsewhere; never NULL */
  GStrv public_keys; /* Base64; never NULL */
  gboolean allow_insecure;
  SlwRules *rules;
  SlwGlobs *exclude; /* never NULL */
  GStrv warnings;    /* about unknown keys, for the front end to report; never NULL */

  /* NULL where unset. Paths are absolute and expanded. */
  char *install_dir;
  char *bundled;
  char *banner;
  char *game_log; /* but this one may be relative to the install folder */
  char *support_url;
  char *channel;
  char *platform;
  char *game_version;
} SlwGame;

SlwGame *slw_game_ref (SlwGame *game);
void slw_game_unref (SlwGame *game);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwGame, slw_game_unref)

SlwGame *slw_game_load (const char *path, GError **error);

/* The same with @feed, a URL or a local path, in place of the file's feed and mirrors. The file
 * then needs no Feed. @feed may be NULL. */
SlwGame *slw_game_load_with_feed (const char *path, const char *feed, GError **error);

/* Reads a game file's content. Relative paths start at @folder. */
SlwGame *slw_game_parse (GBytes *content, const char *folder, GError **error);

/* A game with no file, for a plain feed. @feed is a URL or a local path. */
SlwGame *slw_game_new_for_feed (const char *feed, GError **error);

/* Replaces the feed by a URL or a local path, and drops the mirrors. */
gboolean slw_game_set_feed (SlwGame *game, const char *feed, GError **error);

/* Whether @release is an overlay for another version of the game than this one. */
gboolean slw_game_outdates (const SlwGame *game, const SlwRelease *release);

#define SLW_GAME_FORMAT "1"
#define SLW_DEFAULT_CHANNEL "stable"

/* This machine's platform on a native site, such as "linux-x86_64". */
const char *slw_default_platform (void);
