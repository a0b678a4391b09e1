/* What the parts of a site share. */
#pragma once

#include "feed/native/feed.h"
#include "net/client.h"
#include "site/site.h"

typedef struct
{
  GUri *given; /* it may be a folder */
  GUri *feed;
  gint64 not_before; /* as its Retry-After asked, in monotonic time */
} SlwMirror;

struct SlwSite
{
  SlwGame *game;
  gboolean bundled;
  const char *only_address; /* stands in for the feed and its mirrors; or NULL */
  SlwThrottle *throttle;    /* or NULL */
  SlwClient *client;
  GArray *mirrors; /* SlwMirror, the feed's own address first */
  guint mirror;    /* the one to ask first */

  SlwRelease *probed_release;
  GHashTable *probed; /* its sources that slw_site_probe() has met */
};

static inline SlwMirror *
slw_site_mirror (const SlwSite *site, guint number)
{
  return &g_array_index (site->mirrors, SlwMirror, number);
}

static inline gboolean
slw_site_is_signed (const SlwSite *site)
{
  return site->game->public_keys[0] != NULL;
}

/* A feed gives digests for all of its files or for none. */
static inline gboolean
slw_release_lacks_digests (const SlwRelease *release)
{
  return release->pieces->len > 0
         && !slw_digest_is_checkable (&slw_release_piece (release, 0)->digest);
}

/* site.c: fills in the mirrors afresh, and returns the feed's possible names if it is a folder, or
 * else just its own. */
GStrv slw_site_find_mirrors (SlwSite *site, GError **error);

/* Points every mirror that was given as a folder at the feed @name. */
void slw_site_name_feed (SlwSite *site, const char *name);

/* Keeps to the mirror that sent the feed, since nothing could tell that another's file is stale. */
void slw_site_drop_other_mirrors (SlwSite *site);

/* Adds an address that the feed was redirected to, as the last mirror. */
void slw_site_add_moved_feed (SlwSite *site, GUri *uri);

/* front.c: a feed that has passed every check. One of the first two members is set. */
typedef struct
{
  SlwFeed *feed;
  SlwRelease *release;
  char *cache_control; /* or NULL */
} SlwFront;

void slw_front_clear (SlwFront *front);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlwFront, slw_front_clear)

gboolean slw_site_fetch_front (SlwSite *site, guint64 seen_serial, SlwFront *front,
                               GCancellable *cancellable, GError **error);

/* fetch.c: slw_site_fetch() that also adds the error of each failed source to @causes, if given. */
gboolean slw_site_fetch_with_causes (SlwSite *site, const SlwRelease *release, GPtrArray *sources,
                                     const SlwSink *sink, gpointer data, SlwProgress *progress,
                                     GPtrArray *failed, GPtrArray *causes,
                                     GCancellable *cancellable, GError **error);

/* object.c: an index or a patch object, verified. */
GBytes *slw_site_fetch_object (SlwSite *site, const SlwObject *object, GCancellable *cancellable,
                               GError **error);

/* probe.c: gives tags to the pieces of a plain feed that have no digest. */
gboolean slw_site_tag_pieces (SlwSite *site, SlwRelease *release, GCancellable *cancellable,
                              GError **error);

/* Whether the server sends all of a source when asked for its first byte. */
gboolean slw_site_ignores_ranges (SlwSite *site, const SlwRelease *release,
                                  GCancellable *cancellable);
