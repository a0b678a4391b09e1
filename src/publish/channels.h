/* The changes that a studio makes to a feed's channels. No I/O. */
#pragma once

#include "feed/native/feed.h"

/* So that the feed, which every start of the launcher fetches, stays small. */
#define SLW_MAX_LISTED 20

/* Refuse, as usage errors, names that would be awkward in a command or a menu. */
gboolean slw_check_version (const char *version, GError **error);
gboolean slw_check_track_name (const char *name, GError **error);

/* Drops all but the newest @n_listed releases that are not withdrawn, and those withdrawn between
 * them, and the patches that few players would use. Adds a sentence to @remarks for each release.
 */
void slw_track_trim (const SlwFeed *feed, SlwTrack *track, guint n_listed, GPtrArray *remarks);

typedef struct
{
  const char *version;
  const char *channel;  /* where to or from, or NULL */
  const char *platform; /* or NULL for all that have the version */
  gboolean required;    /* promote: make it the minimum */
  gboolean restore;     /* promote: although it was withdrawn */
} SlwChange;

/* These return the tracks that they changed, which the feed owns. With no channel, a release is
 * promoted to the default one, restored where it was withdrawn, and withdrawn everywhere. */
GPtrArray *slw_feed_promote (SlwFeed *feed, const SlwChange *change, GError **error);
GPtrArray *slw_feed_withdraw (SlwFeed *feed, const SlwChange *change, GError **error);
