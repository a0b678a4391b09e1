/* feed.json, the one file of a native site that changes. No I/O. */
#pragma once

#include "core/digest.h"

#define SLW_FEED_NAME "feed.json"
#define SLW_INDEXES_FOLDER "indexes"
#define SLW_PACKS_FOLDER "packs"

#define SLW_FEED_FORMAT 1
#define SLW_MAX_FEED_SIZE ((gsize) 4 * 1024 * 1024)
#define SLW_MAX_SIGNATURES 8

/* The signed bytes lie between this and the file's last brace. */
#define SLW_FEED_SIGNED_MARK "\"signed\":"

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
  GPtrArray *releases;       /* SlwFeedRelease, newest first */
  char *minimum;             /* the version of the oldest playable one, or NULL */
  guint64 minimum_published; /* an unlisted release that was published earlier is below it */
} SlwTrack;

typedef struct
{
  char *game_id;
  guint64 serial;
  GPtrArray *tracks;  /* SlwTrack */
  guint n_signatures; /* of the text that it was read from, valid or not */
} SlwFeed;

SlwFeed *slw_feed_new (const char *game_id);
void slw_feed_free (SlwFeed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwFeed, slw_feed_free)

/* Whether @text claims to be a native feed, of any format version. Cheap. */
gboolean slw_feed_is_native (GBytes *text);

/* Reads a feed that one of @public_keys has signed. */
SlwFeed *slw_feed_read (GBytes *text, const char *const *public_keys, GError **error);

/* For the publisher's own copy: it checks no signature. */
SlwFeed *slw_feed_read_unverified (GBytes *text, GError **error);

/* The text of a feed, signed by each of @keys (SlwKey). */
GBytes *slw_feed_write (const SlwFeed *feed, GPtrArray *keys);

/* The track of that name, which is added if the feed lacks it. */
SlwTrack *slw_feed_ensure_track (SlwFeed *feed, const char *channel, const char *platform);

/* Adds a release with no patches at @position: 0 for the newest, -1 for the oldest. */
SlwFeedRelease *slw_track_insert (SlwTrack *track, int position, const char *version,
                                  guint64 published, const SlwObject *index);
SlwFeedRelease *slw_track_find_version (const SlwTrack *track, const char *version);

/* @release may be NULL, for no minimum. */
void slw_track_set_minimum (SlwTrack *track, const SlwFeedRelease *release);

SlwTrack *slw_feed_find_track (const SlwFeed *feed, const char *channel, const char *platform);

/* The newest release that is not withdrawn, or NULL. */
SlwFeedRelease *slw_track_get_current (const SlwTrack *track);

gboolean slw_track_is_minimum (const SlwTrack *track, const SlwFeedRelease *release);

/* Whether a release is older than the track's minimum. It need not be one of the track's. */
gboolean slw_track_is_below_minimum (const SlwTrack *track, const SlwDigest *id, guint64 published);

/* "indexes/<sha256>" */
char *slw_object_dup_address (const SlwObject *object);
