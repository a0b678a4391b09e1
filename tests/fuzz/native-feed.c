#include "feed/native/feed.h"
#include "feed/native/key.h"
#include "fuzz.h"

gboolean
fuzz_parse (GBytes *input)
{
  static const char *const keys[] = { "AQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0eHyA=", NULL };
  g_autoptr (GError) error = NULL;

  slw_feed_is_native (input);
  g_assert_null (slw_feed_read (input, keys, NULL));

  /* A fuzzer cannot sign, so this is its way into the signed part. */
  g_autoptr (SlwFeed) feed = slw_feed_read_unverified (input, &error);
  if (!fuzz_check_result (feed, error))
    return FALSE;

  g_autoptr (GPtrArray) no_keys = g_ptr_array_new ();
  g_autoptr (GBytes) written = slw_feed_write (feed, no_keys);
  g_autoptr (SlwFeed) again = slw_feed_read_unverified (written, &error);
  g_assert_no_error (error);
  g_assert_cmpstr (again->game_id, ==, feed->game_id);
  g_assert_cmpuint (again->tracks->len, ==, feed->tracks->len);
  return TRUE;
}

GBytes *
fuzz_dup_sample (void)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func ((GDestroyNotify) slw_key_free);
  g_autoptr (SlwFeed) feed = slw_feed_new ("starfall");
  SlwTrack *track = slw_feed_ensure_track (feed, "stable", "linux-x86_64");
  SlwObject index = { slw_digest_compute (SLW_DIGEST_SHA256, "index", 5), 5 };
  SlwFeedPatch patch = { index.digest, index };

  slw_track_set_minimum (track, slw_track_insert (track, 0, "1.0", 1, &index));
  SlwFeedRelease *newest = slw_track_insert (track, 0, "1.1", 2, &index);
  newest->withdrawn = TRUE;
  g_array_append_val (newest->patches, patch);
  feed->serial = 2;
  g_ptr_array_add (keys, slw_key_generate ());
  return slw_feed_write (feed, keys);
}
