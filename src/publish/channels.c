#include "publish/channels.h"

#include "core/error.h"
#include "core/game.h"
#include "core/text.h"

#include <glib/gi18n-lib.h>

#define MAX_NAME_LENGTH 64

/* Only the current release is updated to, but a withdrawal makes the one before it current. */
#define RELEASES_WITH_PATCHES 2

gboolean
slw_check_version (const char *version, GError **error)
{
  g_autofree char *printable = slw_text_printable (version);
  gsize length = strlen (version);

  if (length == 0 || length > MAX_NAME_LENGTH || !g_str_equal (version, printable)
      || strpbrk (version, "\n\t") != NULL || version[0] == ' ' || version[length - 1] == ' ')
    return slw_fail (error, SLW_ERROR_USAGE,
                     _("A version is one line of 1 to 64 bytes, with no space at either end"));
  if (g_str_equal (version, "latest"))
    return slw_fail (
        error, SLW_ERROR_USAGE,
        _("A version cannot be called “latest”, which is how players ask for the newest"));
  return TRUE;
}

gboolean
slw_check_track_name (const char *name, GError **error)
{
  gsize length = strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");

  if (length == 0 || length > MAX_NAME_LENGTH || name[length] != '\0')
    return slw_fail (
        error, SLW_ERROR_USAGE,
        _("“%s” cannot name a channel or a platform. Use up to 64 ASCII letters, digits, dots, hyphens and underscores."),
        name);
  return TRUE;
}

static const SlwFeedRelease *
get_default_release (const SlwFeed *feed, const char *platform)
{
  const SlwTrack *track = slw_feed_find_track (feed, SLW_DEFAULT_CHANNEL, platform);

  return track != NULL ? slw_track_get_current (track) : NULL;
}

/* A release that waits on another channel will need its patch from the default one's current
 * release when it is promoted. */
static void
drop_patches (const SlwFeed *feed, const SlwTrack *track, GArray *patches)
{
  const SlwFeedRelease *stable = get_default_release (feed, track->platform);

  for (guint i = patches->len; i-- > 0;)
    if (stable == NULL
        || !slw_digest_equal (&g_array_index (patches, SlwFeedPatch, i).from,
                              &stable->index.digest))
      g_array_remove_index (patches, i);
}

void
slw_track_trim (const SlwFeed *feed, SlwTrack *track, guint n_listed, GPtrArray *remarks)
{
  guint n_offered = 0;
  guint n_kept = 0;

  for (; n_kept < track->releases->len && n_offered < n_listed; n_kept++)
    {
      SlwFeedRelease *release = track->releases->pdata[n_kept];

      if (n_offered >= RELEASES_WITH_PATCHES)
        drop_patches (feed, track, release->patches);
      n_offered += !release->withdrawn;
    }

  for (guint i = n_kept; i < track->releases->len; i++)
    g_ptr_array_add (remarks,
                     g_strdup_printf (_("Version %s leaves the channel %s for %s."),
                                      ((SlwFeedRelease *) track->releases->pdata[i])->version,
                                      track->channel, track->platform));
  g_ptr_array_set_size (track->releases, (int) n_kept);
}

static SlwFeedRelease *
find_in (const SlwTrack *track, const SlwChange *change)
{
  if (change->platform != NULL && !g_str_equal (track->platform, change->platform))
    return NULL;
  return slw_track_find_version (track, change->version);
}

static GPtrArray *
require_changes (GPtrArray *changed, const SlwChange *change, GError **error)
{
  if (changed->len > 0)
    return g_ptr_array_ref (changed);

  slw_fail (error, SLW_ERROR_NO_RELEASE,
            _("The site has no version %s there. “slipway releases” lists what it has."),
            change->version);
  return NULL;
}

static SlwFeedRelease *
insert_copy (SlwTrack *track, int position, const SlwFeedRelease *release)
{
  SlwFeedRelease *copy =
      slw_track_insert (track, position, release->version, release->published, &release->index);

  g_array_append_vals (copy->patches, release->patches->data, release->patches->len);
  return copy;
}

/* Puts @release first in @track, which may already list it, or even be where it is from. */
static void
make_current (SlwTrack *track, const SlwFeedRelease *release)
{
  SlwFeedRelease *listed = slw_track_find_version (track, release->version);

  insert_copy (track, 0, release);
  if (listed != NULL)
    g_ptr_array_remove (track->releases, listed);
}

/* A release that has left the list is judged by its time, and a hotfix may be younger than the beta
 * that is promoted over it. */
static void
require_newest (SlwTrack *track)
{
  slw_track_set_minimum (track, track->releases->pdata[0]);
  for (guint i = 1; i < track->releases->len; i++)
    {
      const SlwFeedRelease *release = track->releases->pdata[i];

      track->minimum_published = MAX (track->minimum_published, release->published + 1);
    }
}

static gboolean
check_not_withdrawn (const SlwFeed *feed, const SlwChange *change, GError **error)
{
  for (guint i = 0; i < feed->tracks->len; i++)
    {
      const SlwTrack *track = feed->tracks->pdata[i];
      const SlwFeedRelease *release = find_in (track, change);

      if (release != NULL && release->withdrawn)
        return slw_fail (
            error, SLW_ERROR_NO_RELEASE,
            _("Version %s was withdrawn from the channel %s. Add --restore to offer it there again, and --channel to offer it elsewhere."),
            release->version, track->channel);
    }
  return TRUE;
}

/* Restoring a beta must not hand it to every player. */
static SlwTrack *
choose_destination (SlwFeed *feed, SlwTrack *from, const SlwFeedRelease *release,
                    const SlwChange *change)
{
  if (change->restore && change->channel == NULL)
    return release->withdrawn ? from : NULL;
  return slw_feed_ensure_track (feed, change->channel ?: SLW_DEFAULT_CHANNEL, from->platform);
}

GPtrArray *
slw_feed_promote (SlwFeed *feed, const SlwChange *change, GError **error)
{
  g_autoptr (GPtrArray) changed = g_ptr_array_new ();
  guint n_tracks = feed->tracks->len;

  if ((change->channel != NULL && !slw_check_track_name (change->channel, error))
      || (!change->restore && !check_not_withdrawn (feed, change, error)))
    return NULL;

  for (guint i = 0; i < n_tracks; i++)
    {
      SlwTrack *from = feed->tracks->pdata[i];
      const SlwFeedRelease *release = find_in (from, change);
      SlwTrack *to = release ? choose_destination (feed, from, release, change) : NULL;

      if (to == NULL || g_ptr_array_find (changed, to, NULL))
        continue;

      make_current (to, release);
      if (change->required)
        require_newest (to);
      g_ptr_array_add (changed, to);
    }

  if (changed->len == 0 && change->restore && change->channel == NULL)
    {
      slw_fail (error, SLW_ERROR_NO_RELEASE,
                _("The site has no withdrawn version %s. “slipway releases” lists what it has."),
                change->version);
      return NULL;
    }
  return require_changes (changed, change, error);
}

/* A young channel may have had only the release that was withdrawn. */
static const SlwFeedRelease *
borrow_from_default_channel (const SlwFeed *feed, SlwTrack *track)
{
  const SlwFeedRelease *release = get_default_release (feed, track->platform);

  if (release == NULL || slw_track_find_version (track, release->version) != NULL)
    return NULL;
  return insert_copy (track, -1, release);
}

static gboolean
ensure_playable (const SlwFeed *feed, SlwTrack *track, GError **error)
{
  const SlwFeedRelease *current =
      slw_track_get_current (track) ?: borrow_from_default_channel (feed, track);

  if (current == NULL)
    return slw_fail (
        error, SLW_ERROR_NO_RELEASE,
        _("The channel %s has no other release for %s that players could return to. Publish or promote one first, or withdraw from another --channel or --platform only."),
        track->channel, track->platform);

  /* Otherwise the release that players return to could not be played. */
  if (slw_track_is_below_minimum (track, &current->index.digest, current->published))
    slw_track_set_minimum (track, current);
  return TRUE;
}

GPtrArray *
slw_feed_withdraw (SlwFeed *feed, const SlwChange *change, GError **error)
{
  g_autoptr (GPtrArray) changed = g_ptr_array_new ();

  for (guint i = 0; i < feed->tracks->len; i++)
    {
      SlwTrack *track = feed->tracks->pdata[i];
      SlwFeedRelease *release = find_in (track, change);

      if (release == NULL
          || (change->channel != NULL && !g_str_equal (track->channel, change->channel)))
        continue;
      release->withdrawn = TRUE;
      g_ptr_array_add (changed, track);
    }

  for (guint i = 0; i < changed->len; i++)
    if (!ensure_playable (feed, changed->pdata[i], error))
      return NULL;
  return require_changes (changed, change, error);
}
