/* <Platform>_VersionConfig.json: {"Platfrom":"iOS","Version":1.1,"Assets":[{"HashName":"<md5>",
 * "LocalPath":"Art/ui"}]}. The files lie beside it, named by their HashName. */
#include "feed/plain/format.h"
#include "feed/plain/spelling.h"

#include <glib/gi18n-lib.h>

#define LIST "Assets"
#define VERSION "Version"

static gboolean
recognise (GBytes *text)
{
  return slw_json_has_list (text, LIST);
}

static gboolean
read_row (JsonObject *row, guint line, gpointer listing, GError **error)
{
  SlwEntry entry = { .line = line, .size = SLW_SIZE_UNKNOWN };
  const char *spelled =
      slw_json_get_string (row, slw_spelling_find_member (row, "HashName"), error);

  if (spelled)
    entry.path = slw_json_get_string (row, slw_spelling_find_member (row, "LocalPath"), error);
  if (!entry.path)
    return slw_blame_line (error, line);

  g_autofree char *name = g_strstrip (g_strdup (spelled));
  if (!slw_spelling_read_digest (name, &entry.digest))
    return slw_fail_line (error, line, _("The digest of “%s” is not 32, 40 or 64 hex digits."),
                          entry.path);
  entry.address = name;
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
  g_autofree char *platform = slw_json_quote (draft->context.platform);

  /* The format's own clients read the misspelled name. */
  const char *key = slw_spelling_find_member (head, "Platform");
  if (!json_object_has_member (head, key))
    key = slw_spelling_find_member (head, "Platfrom");
  g_string_append_printf (out, "{\"%s\":%s,", key, platform);
  if (!slw_spelling_write_version (out, head, VERSION, draft, TRUE, error))
    return FALSE;

  g_string_append_printf (out, ",\"%s\":[", slw_spelling_find_member (head, LIST));
  for (guint i = 0; i < draft->files->len; i++)
    {
      SlwPlainFile *file = slw_draft_file (draft, i);
      g_autofree char *path = slw_json_quote (file->path);

      file->place = slw_digest_to_hex (&file->digest);
      g_string_append_printf (out, "%s{\"HashName\":\"%s\",\"LocalPath\":%s}", i > 0 ? "," : "",
                              file->place, path);
    }
  g_string_append_c (out, ']');
  slw_spelling_write_rest (out, head, (const char *const[]){ key, VERSION, LIST, NULL });
  return TRUE;
}

const SlwPlainFormat slw_format_version_config = {
  .id = "version-config",
  .names = { "VersionConfig.json" },
  .by_platform = TRUE,
  .recognise = recognise,
  .read = read_manifest,
  .write = write_manifest,
};
