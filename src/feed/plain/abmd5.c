/* AAA-ABMd5.json: {"BuildID":1,"files":[{"name":"ui.ab","md5":[212,29,…]}]} */
#include "feed/plain/format.h"
#include "feed/plain/spelling.h"

#include <glib/gi18n-lib.h>

#define LIST "files"
#define VERSION "BuildID"
#define MD5_LENGTH 16

static gboolean
recognise (GBytes *text)
{
  return slw_json_has_list (text, LIST);
}

static gboolean
read_integers (JsonArray *integers, SlwDigest *digest)
{
  if (json_array_get_length (integers) != MD5_LENGTH)
    return FALSE;

  for (guint i = 0; i < MD5_LENGTH; i++)
    {
      JsonNode *node = json_array_get_element (integers, i);

      /* Java's bytes are signed. */
      if (json_node_get_value_type (node) != G_TYPE_INT64 || json_node_get_int (node) < G_MININT8
          || json_node_get_int (node) > G_MAXUINT8)
        return FALSE;
      digest->bytes[i] = (guint8) json_node_get_int (node);
    }
  return TRUE;
}

static gboolean
read_string (const char *spelled, SlwDigest *digest)
{
  g_autofree char *text = g_strstrip (g_strdup (spelled));
  gsize length;

  if (slw_spelling_read_digest (text, digest))
    return digest->kind == SLW_DIGEST_MD5;

  g_autofree guint8 *bytes = g_base64_decode (text, &length);
  if (length != MD5_LENGTH || strlen (text) != 24)
    return FALSE;
  *digest = (SlwDigest){ .kind = SLW_DIGEST_MD5 };
  memcpy (digest->bytes, bytes, length);
  return TRUE;
}

static gboolean
read_digest (JsonNode *node, SlwDigest *digest)
{
  *digest = (SlwDigest){ .kind = SLW_DIGEST_MD5 };
  if (node && JSON_NODE_HOLDS_ARRAY (node))
    return read_integers (json_node_get_array (node), digest);
  return node && json_node_get_value_type (node) == G_TYPE_STRING
         && read_string (json_node_get_string (node), digest);
}

static gboolean
read_row (JsonObject *row, guint line, gpointer listing, GError **error)
{
  SlwEntry entry = { .line = line, .size = SLW_SIZE_UNKNOWN };
  JsonNode *md5 = json_object_get_member (row, slw_spelling_find_member (row, "md5"));

  entry.path = slw_json_get_string (row, slw_spelling_find_member (row, "name"), error);
  if (!entry.path)
    return slw_blame_line (error, line);
  if (!read_digest (md5, &entry.digest))
    return slw_fail_line (
        error, line, _("The MD5 of “%s” is not 16 bytes as integers, Base64 or hex."), entry.path);
  return slw_listing_add (listing, &entry, error);
}

static gboolean
read_manifest (SlwListing *listing, GBytes *text, GError **error)
{
  return slw_listing_read_json (listing, text, LIST, VERSION, read_row, error);
}

static gboolean
write_manifest (GString *out, SlwPlainDraft *draft, GBytes *previous, GError **error)
{
  g_autoptr (JsonObject) head = slw_spelling_read_head (previous, LIST);

  g_string_append_c (out, '{');
  if (!slw_spelling_write_version (out, head, VERSION, draft, FALSE, error))
    return FALSE;

  g_string_append_printf (out, ",\"%s\":[", slw_spelling_find_member (head, LIST));
  for (guint i = 0; i < draft->files->len; i++)
    {
      const SlwPlainFile *file = slw_draft_file (draft, i);
      g_autofree char *name = slw_json_quote (file->path);

      g_string_append_printf (out, "%s{\"name\":%s,\"md5\":", i > 0 ? "," : "", name);
      for (gsize n = 0; n < MD5_LENGTH; n++)
        g_string_append_printf (out, "%c%u", n > 0 ? ',' : '[', file->digest.bytes[n]);
      g_string_append (out, "]}");
    }
  g_string_append_c (out, ']');
  slw_spelling_write_rest (out, head, (const char *const[]){ VERSION, LIST, NULL });
  return TRUE;
}

const SlwPlainFormat slw_format_abmd5 = {
  .id = "abmd5",
  .names = { "AAA-ABMd5.json" },
  .has_bom = TRUE,
  .recognise = recognise,
  .read = read_manifest,
  .write = write_manifest,
};
