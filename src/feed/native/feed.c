/* The feed's model. */
#include "feed/native/feed.h"

static void
release_free (gpointer data)
{
  SlwFeedRelease *release = data;

  g_free (release->version);
  g_array_unref (release->patches);
  g_free (release);
}

static void
track_free (gpointer data)
{
  SlwTrack *track = data;

  g_free (track->channel);
  g_free (track->platform);
  g_free (track->minimum);
  g_ptr_array_unref (track->releases);
  g_free (track);
}

SlwFeed *
slw_feed_new (const char *game_id)
{
  SlwFeed *feed = g_new0 (SlwFeed, 1);

  feed->game_id = g_strdup (game_id);
  feed->tracks = g_ptr_array_new_with_free_func (track_free);
  return feed;
}

void
slw_feed_free (SlwFeed *feed)
{
  g_free (feed->game_id);
  g_ptr_array_unref (feed->tracks);
  g_free (feed);
}

SlwTrack *
slw_feed_find_track (const SlwFeed *feed, const char *channel, const char *platform)
{
  for (guint i = 0; i < feed->tracks->len; i++)
    {
      SlwTrack *track = feed->tracks->pdata[i];

      if (g_str_equal (track->channel, channel) && g_str_equal (track->platform, platform))
        return track;
    }
  return NULL;
}

SlwTrack *
slw_feed_ensure_track (SlwFeed *feed, const char *channel, const char *platform)
{
  SlwTrack *track = slw_feed_find_track (feed, channel, platform);

  if (track != NULL)
    return track;

  track = g_new0 (SlwTrack, 1);
  track->channel = g_strdup (channel);
  track->platform = g_strdup (platform);
  track->releases = g_ptr_array_new_with_free_func (release_free);
  g_ptr_array_add (feed->tracks, track);
  return track;
}

SlwFeedRelease *
slw_track_insert (SlwTrack *track, int position, const char *version, guint64 published,
                  const SlwObject *index)
{
  SlwFeedRelease *release = g_new0 (SlwFeedRelease, 1);

  release->version = g_strdup (version);
  release->published = published;
  release->index = *index;
  release->patches = g_array_new (FALSE, TRUE, sizeof (SlwFeedPatch));
  g_ptr_array_insert (track->releases, position, release);
  return release;
}

SlwFeedRelease *
slw_track_find_version (const SlwTrack *track, const char *version)
{
  for (guint i = 0; i < track->releases->len; i++)
    {
      SlwFeedRelease *release = track->releases->pdata[i];

      if (g_str_equal (release->version, version))
        return release;
    }
  return NULL;
}

SlwFeedRelease *
slw_track_get_current (const SlwTrack *track)
{
  for (guint i = 0; i < track->releases->len; i++)
    {
      SlwFeedRelease *release = track->releases->pdata[i];

      if (!release->withdrawn)
        return release;
    }
  return NULL;
}

void
slw_track_set_minimum (SlwTrack *track, const SlwFeedRelease *release)
{
  g_free (track->minimum);
  track->minimum = release != NULL ? g_strdup (release->version) : NULL;
  track->minimum_published = release != NULL ? release->published : 0;
}

gboolean
slw_track_is_minimum (const SlwTrack *track, const SlwFeedRelease *release)
{
  /* Once the minimum has left the list, a later release may take its version. */
  return g_strcmp0 (release->version, track->minimum) == 0
         && release->published <= track->minimum_published;
}

gboolean
slw_track_is_below_minimum (const SlwTrack *track, const SlwDigest *id, guint64 published)
{
  gboolean past_minimum = FALSE;

  if (track->minimum == NULL)
    return FALSE;

  /* Promoting can put releases out of the order in which they were published. */
  for (guint i = 0; i < track->releases->len; i++)
    {
      const SlwFeedRelease *release = track->releases->pdata[i];

      if (slw_digest_equal (&release->index.digest, id))
        return past_minimum;
      past_minimum |= slw_track_is_minimum (track, release);
    }
  return published < track->minimum_published;
}

char *
slw_object_dup_address (const SlwObject *object)
{
  g_autofree char *name = slw_digest_to_hex (&object->digest);

  return g_strconcat (SLW_INDEXES_FOLDER "/", name, NULL);
}
