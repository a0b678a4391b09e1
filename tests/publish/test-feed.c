#include "core/error.h"
#include "feed/native/feed.h"
#include "feed/native/key.h"

typedef struct
{
  GPtrArray *keys;
  char *public_keys[2];
  SlwFeed *feed;
  SlwTrack *track;
} Fixture;

static SlwDigest
id_of (const char *version)
{
  return slw_digest_compute (SLW_DIGEST_SHA256, version, strlen (version));
}

static SlwFeedRelease *
add_release (SlwTrack *track, const char *version, guint64 published)
{
  return slw_track_insert (track, 0, version, published, &(SlwObject){ id_of (version), 9 });
}

static void
set_up (Fixture *fixture, gconstpointer data)
{
  SlwFeedPatch patch = { .from = id_of ("b"), .object = { id_of ("patch"), 5 } };
  SlwFeedRelease *bad;

  fixture->keys = g_ptr_array_new_with_free_func ((GDestroyNotify) slw_key_free);
  g_ptr_array_add (fixture->keys, slw_key_generate ());
  g_ptr_array_add (fixture->keys, slw_key_generate ());
  fixture->public_keys[0] = slw_key_dup_public (fixture->keys->pdata[1]);

  fixture->feed = slw_feed_new ("starfall");
  fixture->feed->serial = 40;
  fixture->track = slw_feed_ensure_track (fixture->feed, "stable", "linux-x86_64");
  add_release (fixture->track, "a", 25);
  slw_track_set_minimum (fixture->track, add_release (fixture->track, "b", 20));
  bad = add_release (fixture->track, "\"signed\":}星", 30);
  bad->withdrawn = TRUE;
  g_array_append_val (bad->patches, patch);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_ptr_array_unref (fixture->keys);
  g_free (fixture->public_keys[0]);
  slw_feed_free (fixture->feed);
}

static SlwFeed *
read_changed (const Fixture *fixture, const char *from, const char *to, GError **error)
{
  g_autoptr (GBytes) written = slw_feed_write (fixture->feed, fixture->keys);
  GString *text =
      g_string_new_len (g_bytes_get_data (written, NULL), (gssize) g_bytes_get_size (written));
  g_autoptr (GBytes) changed = NULL;

  g_assert_cmpuint (g_string_replace (text, from, to, 0), >, 0);
  changed = g_string_free_to_bytes (text);
  g_assert_true (slw_feed_is_native (changed));
  return slw_feed_read (changed, (const char *const *) fixture->public_keys, error);
}

static void
test_round_trip (Fixture *fixture, gconstpointer data)
{
  g_autoptr (SlwFeed) read = read_changed (fixture, "\n", "\r\n", NULL);
  g_autoptr (GBytes) first = slw_feed_write (fixture->feed, fixture->keys);
  g_autoptr (GBytes) second = slw_feed_write (read, fixture->keys);
  const SlwTrack *track = slw_feed_find_track (read, "stable", "linux-x86_64");

  g_assert_true (g_bytes_equal (first, second));
  g_assert_cmpuint (read->serial, ==, 40);
  g_assert_cmpstr (track->minimum, ==, "b");
  g_assert_cmpstr (slw_track_get_current (track)->version, ==, "b");
  g_assert_cmpuint (((SlwFeedRelease *) track->releases->pdata[0])->patches->len, ==, 1);
}

static void
test_tampering (Fixture *fixture, gconstpointer data)
{
  static const struct
  {
    const char *from;
    const char *to;
    SlwError code;
  } changes[] = {
    { "\"serial\":40", "\"serial\":41", SLW_ERROR_SIGNATURE },
    { "}\n", ",\"signed\":{}}", SLW_ERROR_SIGNATURE },
    { "\"signatures\":[", "\"signatures\":[1,null,{},\"\"],\"others\":[", SLW_ERROR_SIGNATURE },
    { "\"signatures\"", "\"others\"", SLW_ERROR_SIGNATURE },
    { "\n\"signed\"", "\"other\"", SLW_ERROR_SIGNATURE },
    { "\"slipway\":1", "\"slipway\":2", SLW_ERROR_TOO_NEW },
    { "}\n", "", SLW_ERROR_FEED_INVALID },
  };

  for (guint i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (read_changed (fixture, changes[i].from, changes[i].to, &error));
      g_assert_error (error, SLW_ERROR, (int) changes[i].code);
    }
}

static void
test_unknown_signer (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  g_ptr_array_remove_index (fixture->keys, 1);
  g_assert_null (read_changed (fixture, "\n", "\n", &error));
  g_assert_error (error, SLW_ERROR, SLW_ERROR_SIGNATURE);
}

static gboolean
is_below (const Fixture *fixture, const char *version, guint64 published)
{
  SlwDigest id = id_of (version);

  return slw_track_is_below_minimum (fixture->track, &id, published);
}

static void
test_minimum (Fixture *fixture, gconstpointer data)
{
  g_assert_true (is_below (fixture, "a", 25));
  g_assert_false (is_below (fixture, "b", 20));
  g_assert_true (is_below (fixture, "pruned", 19));
  g_assert_false (is_below (fixture, "beta", 21));

  slw_track_set_minimum (fixture->track, NULL);
  g_assert_false (is_below (fixture, "a", 25));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/feed/round-trip", Fixture, NULL, set_up, test_round_trip, tear_down);
  g_test_add ("/feed/tampering", Fixture, NULL, set_up, test_tampering, tear_down);
  g_test_add ("/feed/unknown-signer", Fixture, NULL, set_up, test_unknown_signer, tear_down);
  g_test_add ("/feed/minimum", Fixture, NULL, set_up, test_minimum, tear_down);
  return g_test_run ();
}
