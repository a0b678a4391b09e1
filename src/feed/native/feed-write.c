#include "feed/native/feed.h"

#include "feed/native/key.h"

#include <json-glib/json-glib.h>

static void
set_digest (JsonObject *object, const char *name, const SlwDigest *digest)
{
  g_autofree char *hex = slw_digest_to_hex (digest);

  json_object_set_string_member (object, name, hex);
}

static void
set_object (JsonObject *object, const char *name, const SlwObject *value)
{
  set_digest (object, name, &value->digest);
  json_object_set_int_member (object, "size", (gint64) value->size);
}

/* The array is borrowed from @object. */
static JsonArray *
add_array (JsonObject *object, const char *name)
{
  JsonArray *array = json_array_new ();

  json_object_set_array_member (object, name, array);
  return array;
}

static JsonObject *
describe_version (const char *version, guint64 published)
{
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "version", version);
  json_object_set_int_member (object, "published", (gint64) published);
  return object;
}

static JsonObject *
describe_release (const SlwFeedRelease *release)
{
  JsonObject *object = describe_version (release->version, release->published);
  JsonArray *patches;

  set_object (object, "index", &release->index);
  if (release->withdrawn)
    json_object_set_boolean_member (object, "withdrawn", TRUE);

  patches = release->patches->len > 0 ? add_array (object, "patches") : NULL;
  for (guint i = 0; i < release->patches->len; i++)
    {
      const SlwFeedPatch *patch = &g_array_index (release->patches, SlwFeedPatch, i);
      JsonObject *entry = json_object_new ();

      set_digest (entry, "from", &patch->from);
      set_object (entry, "patch", &patch->object);
      json_array_add_object_element (patches, entry);
    }
  return object;
}

static JsonObject *
describe_track (const SlwTrack *track)
{
  JsonObject *object = json_object_new ();
  JsonArray *releases;

  json_object_set_string_member (object, "channel", track->channel);
  json_object_set_string_member (object, "platform", track->platform);
  if (track->minimum != NULL)
    json_object_set_object_member (object, "minimum",
                                   describe_version (track->minimum, track->minimum_published));

  releases = add_array (object, "releases");
  for (guint i = 0; i < track->releases->len; i++)
    json_array_add_object_element (releases, describe_release (track->releases->pdata[i]));
  return object;
}

/* It is one line, so that a tool that converts line endings cannot break the signature. */
static GBytes *
write_signed_part (const SlwFeed *feed)
{
  g_autoptr (JsonObject) object = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  JsonArray *tracks;
  char *text;

  json_object_set_int_member (object, "slipway", SLW_FEED_FORMAT);
  json_object_set_string_member (object, "game", feed->game_id);
  json_object_set_int_member (object, "serial", (gint64) feed->serial);
  tracks = add_array (object, "tracks");
  for (guint i = 0; i < feed->tracks->len; i++)
    json_array_add_object_element (tracks, describe_track (feed->tracks->pdata[i]));

  text = json_to_string (root, FALSE);
  return g_bytes_new_take (text, strlen (text));
}

GBytes *
slw_feed_write (const SlwFeed *feed, GPtrArray *keys)
{
  g_autoptr (GBytes) part = write_signed_part (feed);
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "{\"slipway\":%d,\"signatures\":[", SLW_FEED_FORMAT);
  for (guint i = 0; i < keys->len; i++)
    {
      g_autofree char *signature = slw_key_sign (keys->pdata[i], part);

      g_string_append_printf (text, "%s\"%s\"", i > 0 ? "," : "", signature);
    }

  g_string_append (text, "],\n" SLW_FEED_SIGNED_MARK);
  g_string_append_len (text, g_bytes_get_data (part, NULL), (gssize) g_bytes_get_size (part));
  g_string_append (text, "}\n");
  return g_string_free_to_bytes (text);
}
