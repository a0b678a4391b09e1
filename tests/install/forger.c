/* Signs a release that publish would refuse to make, as the only one of a site.
 *
 *   forger SITE KEY.pem ENTRY...
 *
 * An entry is PATH for an empty file, PATH>TARGET for a link, or PATH=SIZE for a file that claims
 * that size. */
#include "core/game.h"
#include "feed/native/feed.h"
#include "feed/native/index.h"
#include "feed/native/key.h"

static void
add_entry (SlwRelease *release, const char *entry)
{
  g_auto (GStrv) parts = g_strsplit_set (entry, ">=", 2);
  SlwDigest digest = slw_digest_compute (SLW_DIGEST_SHA256, "", 0);

  if (strchr (entry, '>') != NULL)
    slw_release_add_file (release, parts[0], SLW_FILE_LINK, parts[1]);
  else
    slw_release_add_file (release, parts[0], SLW_FILE_REGULAR, NULL);
  if (strchr (entry, '=') != NULL)
    slw_release_add_piece (release, g_ascii_strtoull (parts[1], NULL, 10), &digest);
}

static void
save (const char *site, const char *name, GBytes *bytes)
{
  g_autofree char *path = g_build_filename (site, name, NULL);

  g_assert_true (g_file_set_contents (path, g_bytes_get_data (bytes, NULL),
                                      (gssize) g_bytes_get_size (bytes), NULL));
}

static SlwObject
save_index (const char *site, char **entries, guint64 serial)
{
  g_autoptr (SlwRelease) release = slw_release_new ();
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *address = NULL;
  SlwObject object;

  release->version = "forged";
  release->published = serial;
  release->chunker = slw_chunker_default ();
  for (; *entries != NULL; entries++)
    add_entry (release, *entries);
  release->index = slw_index_write (release);
  bytes = slw_index_write_object (release);

  object.size = g_bytes_get_size (bytes);
  object.digest =
      slw_digest_compute (SLW_DIGEST_SHA256, g_bytes_get_data (bytes, NULL), object.size);
  address = slw_object_dup_address (&object);
  save (site, address, bytes);
  return object;
}

int
main (int argc, char **argv)
{
  g_autoptr (GFile) key_file = g_file_new_for_path (argv[2]);
  g_autoptr (GBytes) pem = g_file_load_bytes (key_file, NULL, NULL, NULL);
  g_autoptr (GPtrArray) keys =
      slw_key_find_in_text (g_bytes_get_data (pem, NULL), g_bytes_get_size (pem));
  g_autoptr (SlwFeed) feed = slw_feed_new ("starfall");
  g_autoptr (GBytes) text = NULL;
  SlwTrack *track = slw_feed_ensure_track (feed, SLW_DEFAULT_CHANNEL, slw_default_platform ());
  SlwObject index;

  feed->serial = g_get_real_time ();
  index = save_index (argv[1], argv + 3, feed->serial);
  slw_track_insert (track, 0, "forged", feed->serial, &index);
  text = slw_feed_write (feed, keys);
  save (argv[1], SLW_FEED_NAME, text);
  return 0;
}
