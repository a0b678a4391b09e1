/* feed.json, the one file of a native site that changes. No I/O. */
#pragma once

#include "core/digest.h"

#define SLW_FEED_NAME "feed.json"

/* An immutable file in the site's indexes folder. */
typedef struct
{
  SlwDigest digest;
  guint64 size;
} SlwObject;

typedef struct
{
  SlwDigest from; /* the id of the release that it patches */
  SlwObject object;
} SlwFeedPatch;

typedef struct
{
  char *version;
  guint64 published;
  SlwObject index; /* its digest is the release's id */
  GArray *patches; /* SlwFeedPatch */
  gboolean withdrawn;
} SlwFeedRelease;

/* The releases of one channel for one platform. */
typedef struct
{
  char *channel;
  char *platform;
  GPtrArray *releases; /* SlwFeedRelease, newest first */
  char *minimum;       /* the version of the oldest playable one, or NULL */
} SlwTrack;

typedef struct
{
  char *game_id;
  guint64 serial;
  GPtrArray *tracks; /* SlwTrack */
} SlwFeed;

void slw_feed_free (SlwFeed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwFeed, slw_feed_free)

/* Whether @text claims to be a native feed, of any format version. Cheap. */
gboolean slw_feed_is_native (GBytes *text);

/* Reads a feed that one of @public_keys has signed. */
SlwFeed *slw_feed_read (GBytes *text, const char *const *public_keys, GError **error);

SlwTrack *slw_feed_find_track (const SlwFeed *feed, const char *channel, const char *platform);

/* The newest release that is not withdrawn, or NULL. */
SlwFeedRelease *slw_track_get_current (const SlwTrack *track);

/* Whether a release is older than the track's minimum. It need not be one of the track's. */
gboolean slw_track_is_below_minimum (const SlwTrack *track, const SlwDigest *id, guint64 published);

/* "indexes/<sha256>" */
char *slw_object_dup_address (const SlwObject *object);
