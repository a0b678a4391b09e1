#include "feed/native/feed.h"

#include "core/error.h"
#include "feed/json.h"
#include "feed/native/index.h"
#include "feed/native/key.h"

#include <glib/gi18n-lib.h>

/* Bounds the time that finding a track by name takes. */
#define MAX_TRACKS 1000

typedef gboolean (*ReadFunc) (JsonObject *object, gpointer parent, GError **error);

static gboolean
fail_member (const char *name, GError **error)
{
  return slw_fail (error, SLW_ERROR_FEED_INVALID, _("The feed’s “%s” is not valid"), name);
}

static gboolean
read_each (JsonObject *object, const char *name, ReadFunc read, gpointer parent, GError **error)
{
  JsonArray *array = slw_json_get_array (object, name, error);

  for (guint i = 0; array != NULL && i < json_array_get_length (array); i++)
    {
      JsonNode *node = json_array_get_element (array, i);

      if (!JSON_NODE_HOLDS_OBJECT (node))
        return fail_member (name, error);
      if (!read (json_node_get_object (node), parent, error))
        return FALSE;
    }
  return array != NULL;
}

static gboolean
read_digest (JsonObject *object, const char *name, SlwDigest *digest, GError **error)
{
  const char *hex = slw_json_get_string (object, name, error);

  if (hex == NULL)
    return FALSE;
  if (!slw_digest_from_hex (hex, digest) || digest->kind != SLW_DIGEST_SHA256)
    return fail_member (name, error);
  return TRUE;
}

static gboolean
read_object (JsonObject *object, const char *name, SlwObject *result, GError **error)
{
  return read_digest (object, name, &result->digest, error)
         && slw_json_get_uint (object, "size", (guint64) SLW_MAX_INDEX_SIZE, &result->size, error);
}

/* A release and a minimum are both named this way. */
static const char *
read_version (JsonObject *object, guint64 *published, GError **error)
{
  if (object == NULL || !slw_json_get_uint (object, "published", G_MAXINT64, published, error))
    return NULL;
  return slw_json_get_string (object, "version", error);
}

static gboolean
read_patch (JsonObject *object, gpointer patches, GError **error)
{
  SlwFeedPatch patch;

  if (!read_digest (object, "from", &patch.from, error)
      || !read_object (object, "patch", &patch.object, error))
    return FALSE;

  g_array_append_val (patches, patch);
  return TRUE;
}

static gboolean
read_release (JsonObject *object, gpointer track, GError **error)
{
  guint64 published;
  const char *version = read_version (object, &published, error);
  JsonNode *withdrawn = json_object_get_member (object, "withdrawn");
  SlwFeedRelease *release;
  SlwObject index;

  if (version == NULL || !read_object (object, "index", &index, error))
    return FALSE;
  if (withdrawn != NULL && json_node_get_value_type (withdrawn) != G_TYPE_BOOLEAN)
    return fail_member ("withdrawn", error);

  release = slw_track_insert (track, -1, version, published, &index);
  release->withdrawn = withdrawn != NULL && json_node_get_boolean (withdrawn);
  return !json_object_has_member (object, "patches")
         || read_each (object, "patches", read_patch, release->patches, error);
}

static gboolean
read_track (JsonObject *object, gpointer data, GError **error)
{
  SlwFeed *feed = data;
  const char *channel = slw_json_get_string (object, "channel", error);
  const char *platform = channel ? slw_json_get_string (object, "platform", error) : NULL;
  SlwTrack *track;

  if (platform == NULL)
    return FALSE;
  if (feed->tracks->len >= MAX_TRACKS || slw_feed_find_track (feed, channel, platform) != NULL)
    return fail_member ("tracks", error);

  track = slw_feed_ensure_track (feed, channel, platform);
  if (json_object_has_member (object, "minimum"))
    {
      track->minimum = g_strdup (read_version (slw_json_get_object (object, "minimum", error),
                                               &track->minimum_published, error));
      if (track->minimum == NULL)
        return FALSE;
    }
  return read_each (object, "releases", read_release, track, error);
}

/* The format is stated outside the signed part, for launchers that cannot check a later scheme, and
 * inside it, so that nobody can pass one format off as another. */
static JsonObject *
parse_with_format (GBytes *text, GError **error)
{
  g_autoptr (JsonObject) object = NULL;
  guint64 format;

  if (g_bytes_get_size (text) > SLW_MAX_FEED_SIZE)
    {
      slw_fail (error, SLW_ERROR_TOO_LARGE, _("The feed is larger than 4 MiB"));
      return NULL;
    }

  object = slw_json_parse_object (text, error);
  if (object == NULL || !slw_json_get_uint (object, "slipway", G_MAXINT64, &format, error))
    return NULL;
  if (format == SLW_FEED_FORMAT)
    return g_steal_pointer (&object);

  slw_fail (error, SLW_ERROR_TOO_NEW,
            _("The feed was written by a newer version of Slipway. Update the launcher."));
  return NULL;
}

static GBytes *
find_signed_part (GBytes *text)
{
  gsize size;
  const char *bytes = g_bytes_get_data (text, &size);
  const char *mark = memmem (bytes, size, SLW_FEED_SIGNED_MARK, strlen (SLW_FEED_SIGNED_MARK));
  const char *start = mark != NULL ? mark + strlen (SLW_FEED_SIGNED_MARK) : NULL;
  const char *end = start != NULL ? memrchr (start, '}', bytes + size - start) : NULL;

  return end != NULL ? g_bytes_new_from_bytes (text, start - bytes, end - start) : NULL;
}

static guint
count_signatures (JsonObject *envelope)
{
  JsonArray *signatures = slw_json_get_array (envelope, "signatures", NULL);

  return signatures != NULL ? json_array_get_length (signatures) : 0;
}

static gboolean
check_signatures (JsonObject *envelope, GBytes *part, const char *const *public_keys,
                  GError **error)
{
  JsonArray *signatures = slw_json_get_array (envelope, "signatures", NULL);

  if (public_keys == NULL || public_keys[0] == NULL)
    return slw_fail (
        error, SLW_ERROR_SIGNATURE,
        _("The feed is signed, but there is no game file with PublicKeys to check it"));

  for (guint i = 0; i < MIN (count_signatures (envelope), SLW_MAX_SIGNATURES); i++)
    {
      JsonNode *node = json_array_get_element (signatures, i);

      for (const char *const *key = public_keys; *key != NULL; key++)
        if (json_node_get_value_type (node) == G_TYPE_STRING
            && slw_key_verify (*key, json_node_get_string (node), part))
          return TRUE;
    }
  return slw_fail (
      error, SLW_ERROR_SIGNATURE,
      _("The feed was changed after it was signed, or is not signed with this game’s key"));
}

static SlwFeed *
read_feed (GBytes *text, gboolean verify, const char *const *public_keys, GError **error)
{
  g_autoptr (JsonObject) envelope = parse_with_format (text, error);
  g_autoptr (GBytes) part = envelope != NULL ? find_signed_part (text) : NULL;
  g_autoptr (JsonObject) object = NULL;
  g_autoptr (SlwFeed) feed = NULL;
  const char *game_id;

  if (envelope != NULL && part == NULL)
    slw_fail (error, SLW_ERROR_SIGNATURE, _("The feed has no signed part"));
  if (part == NULL || (verify && !check_signatures (envelope, part, public_keys, error)))
    return NULL;

  /* Only the very bytes that were signed are believed, whatever else the envelope holds. */
  object = parse_with_format (part, error);
  game_id = object != NULL ? slw_json_get_string (object, "game", error) : NULL;
  if (game_id == NULL)
    return NULL;

  feed = slw_feed_new (game_id);
  feed->n_signatures = count_signatures (envelope);
  if (!slw_json_get_uint (object, "serial", G_MAXINT64, &feed->serial, error)
      || !read_each (object, "tracks", read_track, feed, error))
    return NULL;
  return g_steal_pointer (&feed);
}

SlwFeed *
slw_feed_read (GBytes *text, const char *const *public_keys, GError **error)
{
  return read_feed (text, TRUE, public_keys, error);
}

SlwFeed *
slw_feed_read_unverified (GBytes *text, GError **error)
{
  return read_feed (text, FALSE, NULL, error);
}

gboolean
slw_feed_is_native (GBytes *text)
{
  gsize size;
  const char *bytes = g_bytes_get_data (text, &size);
  g_autofree char *head = size > 0 ? g_strndup (bytes, MIN (size, 64)) : g_strdup ("");
  const char *at = g_str_has_prefix (head, "\xef\xbb\xbf") ? head + 3 : head;

  at += strspn (at, " \t\r\n");
  return *at == '{' && g_str_has_prefix (at + 1 + strspn (at + 1, " \t\r\n"), "\"slipway\"");
}
