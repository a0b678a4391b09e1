/* Picks a release from a feed, and gets its index. */
#include "site/site-private.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "feed/native/index.h"

void
slw_offer_free (SlwOffer *offer)
{
  g_clear_pointer (&offer->release, slw_release_unref);
  g_free (offer->channel);
  g_strfreev (offer->channels);
  g_strfreev (offer->versions);
  g_free (offer);
}

static GStrv
list_channels (const SlwFeed *feed, const char *platform)
{
  g_autoptr (GStrvBuilder) channels = g_strv_builder_new ();

  for (guint i = 0; i < feed->tracks->len; i++)
    {
      const SlwTrack *track = feed->tracks->pdata[i];

      if (g_str_equal (track->platform, platform) && slw_track_get_current (track) != NULL)
        g_strv_builder_add (channels, track->channel);
    }
  return g_strv_builder_end (channels);
}

static gboolean
may_be_chosen (const SlwTrack *track, const SlwFeedRelease *release)
{
  return !release->withdrawn
         && !slw_track_is_below_minimum (track, &release->index.digest, release->published);
}

static GStrv
list_versions (const SlwTrack *track)
{
  g_autoptr (GStrvBuilder) versions = g_strv_builder_new ();

  for (guint i = 0; i < track->releases->len; i++)
    {
      const SlwFeedRelease *release = track->releases->pdata[i];

      if (may_be_chosen (track, release))
        g_strv_builder_add (versions, release->version);
    }
  return g_strv_builder_end (versions);
}

static const char *
choose_channel (const SlwSite *site, const SlwQuery *query, GStrv channels)
{
  if (site->bundled && g_strv_length (channels) == 1)
    return channels[0];
  if (query->channel != NULL)
    return query->channel;
  return site->game->channel != NULL ? site->game->channel : SLW_DEFAULT_CHANNEL;
}

static const SlwTrack *
choose_track (const SlwSite *site, const SlwFeed *feed, const SlwQuery *query, SlwOffer *offer,
              GError **error)
{
  const char *platform =
      site->game->platform != NULL ? site->game->platform : slw_default_platform ();
  g_autofree char *others = NULL;

  offer->channels = list_channels (feed, platform);
  offer->channel = g_strdup (choose_channel (site, query, offer->channels));
  if (g_strv_contains ((const char *const *) offer->channels, offer->channel))
    return slw_feed_find_track (feed, offer->channel, platform);

  others = g_strjoinv (", ", offer->channels);
  if (offer->channels[0] == NULL)
    slw_fail (error, SLW_ERROR_NO_RELEASE, _("The site has no release for the platform “%s”."),
              platform);
  else
    slw_fail (error, SLW_ERROR_NO_RELEASE,
              _("The site has no release in the channel “%s”. Its channels are: %s."),
              offer->channel, others);
  return NULL;
}

/* In any channel, since the player may have chosen another and not got its release yet. */
static const SlwFeedRelease *
find_installed (const SlwFeed *feed, const SlwRelease *installed)
{
  for (guint i = 0; i < feed->tracks->len; i++)
    {
      const SlwTrack *track = feed->tracks->pdata[i];

      for (guint n = 0; n < track->releases->len; n++)
        {
          const SlwFeedRelease *release = track->releases->pdata[n];

          if (!release->withdrawn && slw_digest_equal (&release->index.digest, &installed->id))
            return release;
        }
    }

  return NULL;
}

static const SlwFeedRelease *
choose_release (const SlwFeed *feed, const SlwTrack *track, const SlwQuery *query)
{
  const SlwFeedRelease *chosen = query->keep_installed && query->installed != NULL
                                     ? find_installed (feed, query->installed)
                                     : NULL;

  if (chosen != NULL)
    return chosen;

  chosen = query->version != NULL ? slw_track_find_version (track, query->version) : NULL;
  return chosen != NULL && may_be_chosen (track, chosen) ? chosen : slw_track_get_current (track);
}

static const SlwObject *
find_patch (const SlwFeedRelease *release, const SlwRelease *installed)
{
  if (installed == NULL || installed->index == NULL)
    return NULL;

  for (guint i = 0; i < release->patches->len; i++)
    {
      const SlwFeedPatch *patch = &g_array_index (release->patches, SlwFeedPatch, i);

      if (slw_digest_equal (&patch->from, &installed->id))
        return &patch->object;
    }
  return NULL;
}

/* Reads the index object, or with a @base a patch object. */
static SlwRelease *
fetch_index (SlwSite *site, const SlwObject *object, SlwRelease *base, const SlwDigest *id,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) bytes = slw_site_fetch_object (site, object, cancellable, error);

  if (bytes == NULL)
    return NULL;
  return base != NULL ? slw_index_read_patch (bytes, base, id, error)
                      : slw_index_read_object (bytes, id, error);
}

static SlwRelease *
get_release (SlwSite *site, const SlwFeedRelease *wanted, SlwRelease *installed,
             GCancellable *cancellable, GError **error)
{
  const SlwDigest *id = &wanted->index.digest;
  const SlwObject *patch = find_patch (wanted, installed);

  if (installed != NULL && slw_digest_equal (&installed->id, id))
    return slw_release_ref (installed);

  if (patch != NULL)
    {
      g_autoptr (GError) failure = NULL;
      SlwRelease *release = fetch_index (site, patch, installed, id, cancellable, &failure);

      if (release != NULL)
        return release;
      if (failure->domain != SLW_ERROR || failure->code == SLW_ERROR_NETWORK)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return NULL;
        }
      g_info ("Fetching the whole index, since its patch is of no use: %s", failure->message);
    }
  return fetch_index (site, &wanted->index, NULL, id, cancellable, error);
}

static gboolean
offer_native (SlwSite *site, const SlwFeed *feed, const SlwQuery *query, SlwOffer *offer,
              GCancellable *cancellable, GError **error)
{
  const SlwTrack *track = choose_track (site, feed, query, offer, error);
  SlwRelease *installed = query->installed;

  if (track == NULL)
    return FALSE;

  offer->serial = feed->serial;
  offer->versions = list_versions (track);
  offer->below_minimum =
      installed != NULL && slw_track_is_below_minimum (track, &installed->id, installed->published);
  offer->release =
      get_release (site, choose_release (feed, track, query), installed, cancellable, error);
  return offer->release != NULL;
}

static gboolean
offer_plain (SlwSite *site, SlwRelease *release, SlwOffer *offer, GCancellable *cancellable,
             GError **error)
{
  offer->release = slw_release_ref (release);
  offer->channels = g_new0 (char *, 1);
  offer->versions = g_new0 (char *, 1);
  return slw_site_tag_pieces (site, release, cancellable, error);
}

SlwOffer *
slw_site_select (SlwSite *site, const SlwQuery *query, GCancellable *cancellable, GError **error)
{
  g_autoptr (SlwOffer) offer = g_new0 (SlwOffer, 1);
  g_auto (SlwFront) front = { 0 };
  gboolean found;

  if (!slw_site_fetch_front (site, query->seen_serial, &front, cancellable, error))
    return NULL;

  found = front.feed != NULL ? offer_native (site, front.feed, query, offer, cancellable, error)
                             : offer_plain (site, front.release, offer, cancellable, error);
  return found ? g_steal_pointer (&offer) : NULL;
}
