#include "feed/plain/plain.h"

#include "core/error.h"
#include "core/path.h"
#include "feed/native/feed.h"
#include "feed/plain/format.h"

#include <glib/gi18n-lib.h>

#define BOM "\uFEFF"
#define SNIFFED_BYTES 1024

/* In the order in which a folder is searched. A version.txt is often only a game's version number,
 * beside its real manifest, so that format comes last. */
static const SlwPlainFormat *const formats[] = {
  &slw_format_server_info, &slw_format_abmd5,       &slw_format_version_config,
  &slw_format_filelist,    &slw_format_version_txt,
};

static gboolean
has_bom (GBytes *manifest)
{
  gsize size;
  const char *data = g_bytes_get_data (manifest, &size);

  return size >= strlen (BOM) && memcmp (data, BOM, strlen (BOM)) == 0;
}

static GBytes *
skip_bom (GBytes *manifest)
{
  gsize skipped = has_bom (manifest) ? strlen (BOM) : 0;

  return g_bytes_new_from_bytes (manifest, skipped, g_bytes_get_size (manifest) - skipped);
}

GBytes *
slw_plain_decode (GBytes *manifest, GError **error)
{
  g_autoptr (GBytes) text = skip_bom (manifest);
  gsize size;
  const char *data = g_bytes_get_data (text, &size);
  const char *end;
  guint line = 1;

  if (size == 0 || g_utf8_validate_len (data, size, &end))
    return g_steal_pointer (&text);

  for (const char *at = data; at < end; at++)
    line += *at == '\n';
  slw_fail_line (error, line, _("The text is not UTF-8. Save the manifest as UTF-8."));
  return NULL;
}

/* The first characters that are not spaces, in lower case. */
static char *
dup_head (GBytes *text)
{
  gsize size;
  const char *data = g_bytes_get_data (text, &size);
  GString *head = g_string_new (NULL);

  for (gsize i = 0; i < size && head->len < SNIFFED_BYTES; i++)
    if (data[i] != '\0' && !g_ascii_isspace (data[i]))
      g_string_append_c (head, g_ascii_tolower (data[i]));
  return g_string_free (head, FALSE);
}

static const SlwPlainFormat *
detect_json (GBytes *text, GError **error)
{
  if (slw_format_abmd5.recognise (text))
    return &slw_format_abmd5;
  if (slw_format_version_config.recognise (text))
    return &slw_format_version_config;

  g_autoptr (JsonObject) object = slw_json_parse_object (text, error);
  if (object)
    slw_fail (error, SLW_ERROR_FEED_INVALID,
              _("The reply is JSON, but no manifest: it has no list “files” or “Assets”."));
  return NULL;
}

const SlwPlainFormat *
slw_plain_format_detect (GBytes *manifest, GError **error)
{
  g_autoptr (GBytes) text = skip_bom (manifest);
  g_autofree char *head = dup_head (text);
  gboolean is_html = strstr (head, "<html") || strstr (head, "<!doctypehtml");

  if (g_bytes_get_size (manifest) > SLW_MAX_MANIFEST_SIZE)
    slw_fail (error, SLW_ERROR_TOO_LARGE, _("The manifest has more than %'u bytes."),
              SLW_MAX_MANIFEST_SIZE);
  else if (head[0] == '\0')
    slw_fail (error, SLW_ERROR_FEED_INVALID, _("The manifest is empty."));
  else if (slw_format_server_info.recognise (text))
    return &slw_format_server_info;
  else if (g_str_has_prefix (head, "{\"") || g_str_has_prefix (head, "{}"))
    return detect_json (text, error);
  else if (g_str_has_prefix (head, "<?xml") && !is_html)
    slw_fail (error, SLW_ERROR_FEED_INVALID,
              _("The reply is XML, but no manifest: it has no <ServerInfo> or <Patches>."));
  else if (head[0] == '<' || is_html)
    slw_fail (
        error, SLW_ERROR_WEB_PAGE,
        _("A web page came back in place of the manifest. The network may want you to sign in."));
  else
    return slw_format_filelist.recognise (text) ? &slw_format_filelist : &slw_format_version_txt;
  return NULL;
}

static gboolean
is_file_name (const char *name)
{
  return name && !strchr (name, '/') && slw_path_check (name, NULL);
}

SlwRelease *
slw_plain_read (GBytes *manifest, const SlwPlainContext *context, GError **error)
{
  const SlwPlainFormat *format = slw_plain_format_detect (manifest, error);
  g_autoptr (GBytes) text = format ? slw_plain_decode (manifest, error) : NULL;

  if (!text)
    return NULL;

  g_autoptr (SlwListing) listing =
      slw_listing_new (context, is_file_name (context->name) ? context->name : format->names[0]);
  SlwRelease *release = listing->release;
  if (!format->read (listing, text, error))
    return NULL;

  /* Only an overlay may be empty. Any other empty release would remove the whole game. */
  if (release->files->len == 0 && !release->game_version)
    {
      slw_fail (error, SLW_ERROR_FEED_INVALID, _("The manifest lists no files."));
      return NULL;
    }

  release->id = slw_digest_compute (SLW_DIGEST_SHA256, g_bytes_get_data (manifest, NULL),
                                    g_bytes_get_size (manifest));
  release->modeless = TRUE;
  release->manifest = g_bytes_ref (manifest);
  return slw_release_seal (release, error) ? slw_release_ref (release) : NULL;
}

GHashTable *
slw_plain_assets_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_strfreev);
}

void
slw_plain_list_assets (const SlwRelease *release, GHashTable *assets)
{
  const SlwPlainFormat *format =
      release->manifest ? slw_plain_format_detect (release->manifest, NULL) : NULL;
  g_autoptr (GBytes) text =
      format && format->list_assets ? slw_plain_decode (release->manifest, NULL) : NULL;

  if (text)
    format->list_assets (text, assets);
}

static void
add_usual_paths (GStrvBuilder *paths, const SlwPlainFormat *format, const char *platform)
{
  for (const char *const *name = format->names; *name; name++)
    if (!format->by_platform)
      g_strv_builder_add (paths, *name);
    else if (is_file_name (platform))
      {
        g_autofree char *path = g_strdup_printf ("%s_Server/%s_%s", platform, platform, *name);

        g_strv_builder_add (paths, path);
        g_strv_builder_add (paths, slw_path_name (path));
      }
}

char *
slw_plain_format_dup_platform (const SlwPlainFormat *format, const char *feed_name)
{
  g_autofree char *suffix = g_strconcat ("_", format->names[0], NULL);

  if (!format->by_platform || !feed_name || !g_str_has_suffix (feed_name, suffix))
    return NULL;
  return g_strndup (feed_name, strlen (feed_name) - strlen (suffix));
}

GStrv
slw_plain_dup_usual_paths (const char *platform)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    add_usual_paths (paths, formats[i], platform);
  return g_strv_builder_end (paths);
}

const SlwPlainFormat *
slw_plain_format_find (const char *id, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      if (g_str_equal (id, formats[i]->id))
        return formats[i];
      g_string_append_printf (ids, "%s%s", i > 0 ? ", " : "", formats[i]->id);
    }
  slw_fail (error, SLW_ERROR_USAGE, _("There is no format “%s”. The plain formats are %s."), id,
            ids->str);
  return NULL;
}

/* Whether the file that players ask for can be this format's manifest. */
static gboolean
suits_format (const SlwPlainFormat *format, const char *name)
{
  if (format->by_platform || !is_file_name (name) || g_str_equal (name, SLW_FEED_NAME)
      || !strchr (name, '.'))
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i] != format && g_strv_contains (formats[i]->names, name))
      return FALSE;
  return TRUE;
}

GStrv
slw_plain_format_dup_paths (const SlwPlainFormat *format, const char *platform,
                            const char *feed_name)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  if (suits_format (format, feed_name))
    g_strv_builder_add (paths, feed_name);
  else
    add_usual_paths (paths, format, platform);
  return g_strv_builder_end (paths);
}

/* Readers tidy what they read, so some names, such as one that ends in a space, do not survive. */
static gboolean
check_round_trip (GBytes *manifest, const SlwPlainDraft *draft, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (SlwRelease) release = slw_plain_read (manifest, &draft->context, &cause);

  if (cause)
    return slw_fail (error, SLW_ERROR_BUILD, _("Players could not read the new manifest. %s"),
                     cause->message);

  for (guint i = 0; i < draft->files->len; i++)
    if (slw_release_find (release, slw_draft_file (draft, i)->path) == SLW_NONE)
      return slw_fail (error, SLW_ERROR_BUILD,
                       _("This format cannot carry the name “%s”. Rename the file, or exclude it."),
                       slw_draft_file (draft, i)->path);
  return TRUE;
}

GBytes *
slw_plain_write (const SlwPlainFormat *format, SlwPlainDraft *draft, GError **error)
{
  g_autoptr (GBytes) previous =
      draft->previous ? skip_bom (draft->previous) : g_bytes_new_static ("", 0);
  gboolean with_bom = draft->previous ? has_bom (draft->previous) : format->has_bom;
  g_autoptr (GString) out = g_string_new (with_bom ? BOM : "");

  if (!format->write (out, draft, previous, error))
    return NULL;

  g_autoptr (GBytes) manifest = g_string_free_to_bytes (g_steal_pointer (&out));
  if (!check_round_trip (manifest, draft, error))
    return NULL;

  if (draft->notes && !format->has_notes)
    g_ptr_array_add (draft->remarks, g_strdup (_("This format has no place for release notes.")));
  return g_steal_pointer (&manifest);
}
