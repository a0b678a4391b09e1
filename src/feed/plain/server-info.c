/* ServerInfo.xml and Patch.xml: cumulative patch sets for each version of a shipped game. */
#include "feed/plain/server-info.h"

#include "core/error.h"
#include "core/path.h"
#include "core/text.h"
#include "core/typed.h"
#include "feed/plain/spelling.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define SNIFFED_BYTES 4096
#define MAX_NAMED_CHOICES 20
#define MAX_NOTES 100

static gboolean
recognise (GBytes *text)
{
  gsize size;
  guint n_lines;
  const char *data = slw_xml_skip_space (text, &size, &n_lines);
  g_autofree char *head = g_ascii_strdown (data, (gssize) MIN (size, SNIFFED_BYTES));

  return head[0] == '<'
         && (strstr (head, "<serverinfo") || strstr (head, "<patches")
             || strstr (head, "<pathces"));
}

static gboolean
fail_choice (const char *key, GPtrArray *choices, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < MIN (choices->len, MAX_NAMED_CHOICES); i++)
    g_string_append_printf (list, "%s%.100s", i > 0 ? ", " : "", (const char *) choices->pdata[i]);

  g_autofree char *shown = slw_text_printable (list->str);
  return slw_fail (error, SLW_ERROR_NO_RELEASE,
                   _("Set %s in the game file, because the manifest has several: %s."), key, shown);
}

static gboolean
check_one_platform (const SlwPatchSet *set, GError **error)
{
  g_autoptr (GPtrArray) platforms = g_ptr_array_new ();

  for (guint i = 0; i < set->files->len && platforms->len < MAX_NAMED_CHOICES; i++)
    {
      const char *platform = g_array_index (set->files, SlwPatchFile, i).platform;

      if (platform && !g_ptr_array_find_with_equal_func (platforms, platform, g_str_equal, NULL))
        g_ptr_array_add (platforms, (char *) platform);
    }
  return platforms->len <= 1 || fail_choice ("Platform", platforms, error);
}

gboolean
slw_server_info_is_for (const char *listed, const char *platform)
{
  if (!listed || !platform)
    return TRUE;

  g_autofree char *offered = g_ascii_strdown (listed, -1);
  g_autofree char *wanted = g_ascii_strdown (platform, -1);
  return strstr (offered, wanted) != NULL;
}

/* Escapes the part of a URL that is not known to be a file's name. An escape or a query in it is
 * taken as meant. */
static void
append_loosely (GString *address, const char *text, gsize length)
{
  gboolean in_query = FALSE;

  for (gsize i = 0; i < length; i++)
    {
      gboolean is_escape = text[i] == '%' && i + 2 < length && g_ascii_isxdigit (text[i + 1])
                           && g_ascii_isxdigit (text[i + 2]);

      in_query = in_query || text[i] == '?';
      if (is_escape || g_ascii_isalnum (text[i]) || strchr ("-._~/?:@!$&'()*,;=", text[i])
          || (in_query && text[i] == '+'))
        g_string_append_c (address, text[i]);
      else
        g_string_append_printf (address, "%%%02X", (guchar) text[i]);
    }
}

static char *
escape_url (const SlwPatchFile *file)
{
  g_autofree char *url = g_strdelimit (g_strdup (file->url), "\\", '/');
  g_autofree char *name = slw_typed_path (g_strdup (file->name));
  const char *host = g_uri_peek_scheme (url) ? strstr (url, "://") : NULL;
  const char *path = host ? host + 3 + strcspn (host + 3, "/?") : url;
  const char *tail = g_str_has_suffix (path, name) ? name : "";
  g_autofree char *escaped_tail = slw_path_to_address (tail);
  GString *address = g_string_new_len (url, path - url);

  append_loosely (address, path, strlen (path) - strlen (tail));
  g_string_append (address, escaped_tail);
  return g_string_free (address, FALSE);
}

/* Size is KiB as a float, which some locales write with a comma. */
static gboolean
read_size (const char *text, guint64 *bytes)
{
  g_autofree char *number = g_strdelimit (g_strdup (text), ",", '.');
  char *end;
  double size = g_ascii_strtod (number, &end) * 1024;

  if (*end != '\0' || !(size >= 0 && size <= (double) SLW_MAX_RELEASE_SIZE))
    return FALSE;
  *bytes = (guint64) round (size);
  return TRUE;
}

static gboolean
read_file (SlwListing *listing, const SlwPatchFile *file, GError **error)
{
  SlwEntry entry = { .line = file->line, .path = file->name, .size = SLW_SIZE_UNKNOWN };

  if (!file->name || !file->url || !file->md5)
    return slw_fail_line (error, file->line, _("<Files> needs a Name, a Url and an Md5."));
  if (!slw_spelling_read_digest (file->md5, &entry.digest))
    return slw_fail_line (error, file->line,
                          _("The digest of “%s” is not 32, 40 or 64 hex digits."), file->name);
  if (file->size && !read_size (file->size, &entry.estimate))
    return slw_fail_line (error, file->line, _("“%s” is not a possible size."), file->size);

  g_autofree char *address = escape_url (file);
  entry.address = address;
  return slw_listing_add (listing, &entry, error);
}

static void
add_note (SlwRelease *release, const char *version, const char *text)
{
  SlwNote note = { slw_release_keep (release, version), slw_release_keep (release, text) };

  if (text && release->notes->len < MAX_NOTES)
    g_array_append_val (release->notes, note);
}

static gboolean
read_manifest (SlwListing *listing, GBytes *text, GError **error)
{
  const char *game_version = listing->context->game_version;
  const char *platform = listing->context->platform;
  g_autoptr (SlwServerInfo) info = slw_server_info_parse (text, game_version, error);
  SlwRelease *release = listing->release;

  if (!info
      || (!game_version && info->versions->len > 1
          && !fail_choice ("GameVersion", info->versions, error))
      || (!platform && !check_one_platform (&info->set, error)))
    return FALSE;

  for (guint i = 0; i < info->set.files->len; i++)
    {
      const SlwPatchFile *file = &g_array_index (info->set.files, SlwPatchFile, i);

      if (slw_server_info_is_for (file->platform, platform) && !read_file (listing, file, error))
        return FALSE;
    }

  if (!game_version)
    game_version = info->versions->len > 0 ? info->versions->pdata[0] : "";
  release->game_version = slw_release_keep (release, game_version);
  release->version = slw_release_keep (release, info->set.version);
  add_note (release, info->set.version, info->set.note);
  for (guint i = info->set.history->len; i-- > 0;)
    {
      const SlwNote *note = &g_array_index (info->set.history, SlwNote, i);

      add_note (release, note->version, note->text);
    }
  return TRUE;
}

const SlwPlainFormat slw_format_server_info = {
  .id = "server-info",
  .names = { "ServerInfo.xml", "Patch.xml" },
  .has_notes = TRUE,
  .recognise = recognise,
  .read = read_manifest,
  .write = slw_server_info_write,
};
