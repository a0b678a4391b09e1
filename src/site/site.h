/* A site turns an address into a release, and sources into verified pieces. It owns the one retry
 * policy, and the mirrors.
 *
 * Calls block and run a private main context. One thread at a time may use a site, and it need not
 * be the same thread each time. */
#pragma once

#include "core/game.h"
#include "core/progress.h"
#include "net/throttle.h"

typedef struct SlwSite SlwSite;

/* The game's feed with its mirrors, and its bundled copy. Neither does any I/O yet. @throttle may
 * be NULL. */
SlwSite *slw_site_new (SlwGame *game, SlwThrottle *throttle);
SlwSite *slw_site_new_bundled (SlwGame *game);
void slw_site_free (SlwSite *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwSite, slw_site_free)

typedef struct
{
  const char *channel; /* NULL: the game's, else the default; a bundled copy's only one */
  const char *version; /* to stay on, unless it is withdrawn, gone or below the minimum; or NULL */
  SlwRelease *installed; /* or NULL. It saves fetching its own index, and is the base of patches. */
  gboolean keep_installed; /* take the installed release for as long as the site offers it */
  guint64 seen_serial;     /* an older feed is SLW_ERROR_FEED_STALE */
} SlwQuery;

typedef struct
{
  SlwRelease *release;    /* a reference to the installed one, if a native site offers just that */
  guint64 serial;         /* 0 for a plain feed */
  char *channel;          /* the one used, or NULL for a plain feed */
  GStrv channels;         /* those with a release for this platform; never NULL */
  GStrv versions;         /* those of the channel that may be chosen, newest first; never NULL */
  gboolean below_minimum; /* of the installed release */
} SlwOffer;

void slw_offer_free (SlwOffer *offer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwOffer, slw_offer_free)

/* Fetches the feed afresh, checks it, and picks a release. Fetches no game data. A feed given as a
 * folder is looked for under the usual names. Sources of pieces without a digest are all probed,
 * and those pieces get tags that follow the server's ETag or Last-Modified. The release's id
 * then covers the tags too. */
SlwOffer *slw_site_select (SlwSite *site, const SlwQuery *query, GCancellable *cancellable,
                           GError **error);

/* Asks with HEAD about the raw @sources (SlwSource pointers) that have not been probed, for at most
 * @microseconds, or until done if that is 0. Fills in their length, validator and time, and gives
 * those that remain unknown an estimate. It leaves the pieces' sizes alone: a length from HEAD is
 * for totals. Returns FALSE only when cancelled; @finished says whether none is left to ask about.
 */
gboolean slw_site_probe (SlwSite *site, SlwRelease *release, GPtrArray *sources,
                         gint64 microseconds, gboolean *finished, GCancellable *cancellable,
                         GError **error);

/* Where pieces go. The functions run on worker threads, several at once, but never two at once for
 * one source. Their errors end the fetch with no retry. @piece is a number in the release. */
typedef struct
{
  /* A whole piece, verified: each yield of a frame, or a small raw source. A frame that is
   * retried may repeat pieces. */
  gboolean (*put) (gpointer data, guint32 piece, const guint8 *bytes, gsize size, GError **error);

  /* Fills @buffer with the verified base of a patch frame: its needs, end to end. */
  gboolean (*read_base) (gpointer data, const SlwSource *source, guint8 *buffer, GError **error);

  /* A large raw source is streamed instead. append() gets bytes that are not verified yet, in
   * order, and drops whatever the sink held past @offset. finish() says that all were right. */
  gboolean (*append) (gpointer data, guint32 piece, guint64 offset, const guint8 *bytes, gsize size,
                      GError **error);
  gboolean (*finish) (gpointer data, guint32 piece, guint64 size, guint64 quick, GError **error);

  /* What an earlier fetch appended, to resume from. Both may be NULL. */
  guint64 (*held) (gpointer data, guint32 piece);
  gboolean (*read_held) (gpointer data, guint32 piece, guint64 offset, guint8 *buffer, gsize size,
                         GError **error);
} SlwSink;

/* Fetches @sources (SlwSource pointers, of @release's sources and patches) into @sink, with bounded
 * memory. It follows a successful slw_site_select().
 *
 * The caller has begun @progress with the sum of the sources' costs in the total, and what the sink
 * holds of them in done. The site counts from there, and corrects estimates.
 *
 * A source that fails for good does not stop the others, unless the network or the sink is at
 * fault. Each such source is added to @failed, if given, and @error has the first one's cause. */
gboolean slw_site_fetch (SlwSite *site, const SlwRelease *release, GPtrArray *sources,
                         const SlwSink *sink, gpointer data, SlwProgress *progress,
                         GPtrArray *failed, GCancellable *cancellable, GError **error);
