#include "feed/plain/listing.h"

#include "core/error.h"
#include "core/path.h"
#include "core/text.h"
#include "core/typed.h"
#include "feed/plain/spelling.h"

#include <glib/gi18n-lib.h>

/* A sentence quotes its row, which may be of any length. */
#define MAX_SENTENCE_LENGTH 400

SlwListing *
slw_listing_new (const SlwPlainContext *context, const char *manifest_name)
{
  SlwListing *listing = g_new0 (SlwListing, 1);

  listing->context = context;
  listing->release = slw_release_new ();
  listing->release->manifest_name = slw_release_keep (listing->release, manifest_name);
  listing->numbers = g_hash_table_new (g_str_hash, g_str_equal);
  return listing;
}

void
slw_listing_free (SlwListing *listing)
{
  g_hash_table_unref (listing->numbers);
  slw_release_unref (listing->release);
  g_free (listing);
}

gboolean
slw_blame_line (GError **error, guint line)
{
  g_prefix_error (error, _("Line %u of the manifest: "), line);
  return FALSE;
}

gboolean
slw_fail_line (GError **error, guint line, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *sentence = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *valid = g_utf8_make_valid (sentence, -1);
  g_autofree char *start =
      g_utf8_substring (valid, 0, MIN (g_utf8_strlen (valid, -1), MAX_SENTENCE_LENGTH));
  g_autofree char *shown = slw_text_printable (start);
  slw_fail (error, SLW_ERROR_FEED_INVALID, "%s", shown);
  return slw_blame_line (error, line);
}

gboolean
slw_listing_add (SlwListing *listing, const SlwEntry *entry, GError **error)
{
  SlwRelease *release = listing->release;
  g_autofree char *path = slw_typed_path (g_strstrip (g_strdup (entry->path)));
  gpointer number;

  if (!slw_path_check (path, error))
    return slw_blame_line (error, entry->line);
  if (g_ascii_strcasecmp (path, release->manifest_name) == 0)
    return TRUE;

  SlwDigest digest = entry->tag ? slw_digest_for_tag (path, entry->tag) : entry->digest;
  if (g_hash_table_lookup_extended (listing->numbers, path, NULL, &number))
    {
      const SlwPiece *piece = slw_release_piece (release, GPOINTER_TO_UINT (number));

      if (!slw_digest_equal (&piece->digest, &digest) || piece->size != entry->size)
        return slw_fail_line (error, entry->line,
                              _("“%s” was listed before with another digest or size."), path);
      return TRUE;
    }

  guint32 next = release->files->len;
  g_autofree char *address = entry->address ? NULL : slw_path_to_address (path);
  SlwSource *source = slw_release_add_raw_file (release, path, entry->size, &digest,
                                                address ? address : entry->address);
  source->estimate = entry->estimate;
  g_hash_table_insert (listing->numbers, (char *) slw_release_file (release, next)->path,
                       GUINT_TO_POINTER (next));
  return TRUE;
}

gboolean
slw_listing_read_json (SlwListing *listing, GBytes *text, const char *list_name,
                       const char *version_name, SlwJsonRowFunc read_row, GError **error)
{
  g_autoptr (JsonObject) head =
      slw_json_parse_rows (text, list_name, SLW_MAX_FILES, read_row, listing, error);

  if (!head)
    return FALSE;

  JsonNode *node = json_object_get_member (head, slw_spelling_find_member (head, version_name));
  GType type = node ? json_node_get_value_type (node) : G_TYPE_INVALID;
  g_autofree char *version = NULL;

  if (type == G_TYPE_STRING && json_node_get_string (node)[0] != '\0')
    version = json_node_dup_string (node);
  else if (type == G_TYPE_INT64 || type == G_TYPE_DOUBLE)
    version = slw_json_dup_number (text, list_name, version_name);
  listing->release->version = slw_release_keep (listing->release, version);
  return TRUE;
}
