/* filelist.txt: lines of "asset|bundle|dependency|…". Only the bundles are files. */
#include "core/error.h"
#include "core/typed.h"
#include "feed/plain/format.h"
#include "feed/plain/rows.h"
#include "feed/plain/spelling.h"

#include <glib/gi18n-lib.h>

#define MAX_REPORTED_GAPS 20

static gboolean
is_bundle_name (const char *name)
{
  static const char *const suffixes[] = { ".ab", ".assetbundle", ".bundle", ".unity3d", NULL };
  const char *suffix = strrchr (name, '.');

  return suffix && g_strv_contains (suffixes, suffix);
}

/* "path|tag" has the same shape, so the question is whether column 2 names a file. */
static gboolean
names_a_bundle (const SlwRows *rows)
{
  const char *asset = slw_rows_column (rows, 0);
  const char *bundle = slw_rows_column (rows, 1);

  if (rows->separator != '|' || !memchr (rows->start, '|', rows->row->len))
    return FALSE;
  if (g_str_equal (asset, bundle) || is_bundle_name (bundle))
    return TRUE;
  return !slw_spelling_is_tag (bundle) && !is_bundle_name (asset) && !strpbrk (bundle, "\"<>");
}

static gboolean
recognise (GBytes *text)
{
  /* A poll gives ties to its question, and a tie must go to digests. */
  return slw_rows_poll (text, names_a_bundle) && !slw_rows_poll (text, slw_rows_has_digest);
}

/* The row's asset, its bundle or "", and its dependencies. */
static GStrv
split_row (const SlwRows *rows)
{
  GStrv names = g_new0 (char *, rows->columns->len + 2);
  guint count = 0;

  for (guint i = 0; i < MAX (rows->columns->len, 2); i++)
    {
      g_autofree char *name = slw_typed_path (g_strdup (slw_rows_column (rows, i)));

      if (i < 2 || name[0] != '\0')
        names[count++] = g_steal_pointer (&name);
    }
  return names;
}

static SlwRows *
open_rows (GBytes *text)
{
  SlwRows *rows = slw_rows_new (text);

  rows->separator = '|';
  return rows;
}

/* The rows may be most of a large manifest, so only their digests are held to compare repeats. */
typedef struct
{
  guint64 asset;
  guint64 row;
} Seen;

static gboolean
read_row (SlwListing *listing, const SlwRows *rows, GHashTable *seen, GError **error)
{
  g_auto (GStrv) names = split_row (rows);
  g_autofree char *joined = g_strjoinv ("|", names);
  Seen now = { slw_quick_digest (names[0], strlen (names[0])),
               slw_quick_digest (joined, strlen (joined)) };
  const Seen *earlier = g_hash_table_lookup (seen, &now);
  SlwEntry entry = { .line = rows->line,
                     .path = slw_rows_column (rows, 1),
                     .size = SLW_SIZE_UNKNOWN };

  if (names[0][0] == '\0' || !memchr (rows->start, '|', rows->row->len))
    return slw_fail_line (error, rows->line,
                          _("Expected an asset, “|” and a bundle, but found “%.*s”."),
                          (int) rows->row->len, rows->start);
  if (earlier)
    return earlier->row == now.row
           || slw_fail_line (error, rows->line,
                             _("“%s” was listed before with another bundle or other dependencies."),
                             names[0]);

  g_hash_table_add (seen, g_memdup2 (&now, sizeof now));
  return entry.path[0] == '\0' || slw_listing_add (listing, &entry, error);
}

static gboolean
read_manifest (SlwListing *listing, GBytes *text, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (SlwRows) rows = open_rows (text);

  if (!slw_rows_check_limits (text, error))
    return FALSE;
  while (slw_rows_next (rows))
    if (!read_row (listing, rows, seen, error))
      return FALSE;
  return TRUE;
}

static void
list_assets (GBytes *text, GHashTable *assets)
{
  g_autoptr (SlwRows) rows = open_rows (text);

  while (slw_rows_next (rows))
    {
      GStrv names = split_row (rows);

      g_hash_table_replace (assets, names[0], names);
    }
}

typedef struct
{
  GString *out;
  const char *newline;
  GHashTable *files;  /* the build's paths */
  GHashTable *assets; /* of the build's own list */
  GString *gaps;
  guint n_gaps;
} Writer;

static void
note_gap (Writer *writer, char *sentence)
{
  if (writer->n_gaps++ < MAX_REPORTED_GAPS)
    g_string_append_printf (writer->gaps, "\n%s", sentence);
  g_free (sentence);
}

static void
write_own_row (Writer *writer, GStrv names)
{
  g_autofree char *row = g_strjoinv ("|", names);

  if (names[1][0] != '\0' && !g_hash_table_contains (writer->files, names[1]))
    note_gap (writer, g_strdup_printf (_("The bundle “%s” of “%s” is not in the build."), names[1],
                                       names[0]));
  for (GStrv name = names + 2; *name; name++)
    if (!g_hash_table_contains (writer->assets, *name))
      note_gap (writer,
                g_strdup_printf (_("The dependency “%s” of “%s” is not listed."), *name, names[0]));
  g_string_append_printf (writer->out, "%s%s", row, writer->newline);
}

static gboolean
write_own_rows (Writer *writer, GBytes *text, GError **error)
{
  g_autoptr (GHashTable) written = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (SlwRows) rows = open_rows (text);

  list_assets (text, writer->assets);
  while (slw_rows_next (rows))
    {
      g_auto (GStrv) names = split_row (rows);

      if (g_hash_table_add (written, g_strdup (names[0])))
        write_own_row (writer, names);
    }

  if (writer->n_gaps > 0)
    return slw_fail (error, SLW_ERROR_BUILD,
                     g_dngettext (GETTEXT_PACKAGE, "The build’s file list has %'u gap:%s",
                                  "The build’s file list has %'u gaps:%s", writer->n_gaps),
                     writer->n_gaps, writer->gaps->str);
  return TRUE;
}

static gboolean
take_own_list (Writer *writer, SlwListing *listing, GBytes *manifest, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) text = slw_plain_decode (manifest, &cause);

  if (!text || !read_manifest (listing, text, &cause))
    return slw_fail (error, SLW_ERROR_BUILD, _("The build’s file list cannot be read. %s"),
                     cause->message);
  return write_own_rows (writer, text, error);
}

static gboolean
names_assets (GBytes *text)
{
  g_autoptr (SlwRows) rows = open_rows (text);

  while (slw_rows_next (rows))
    if (!g_str_equal (slw_rows_column (rows, 0), slw_rows_column (rows, 1)))
      return TRUE;
  return FALSE;
}

static gboolean
write_manifest (GString *out, SlwPlainDraft *draft, GBytes *previous, GError **error)
{
  g_autoptr (SlwListing) own = slw_listing_new (&draft->context, draft->context.name);
  g_autoptr (GHashTable) files = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) assets = slw_plain_assets_new ();
  g_autoptr (GString) gaps = g_string_new (NULL);
  Writer writer = { out, slw_rows_get_newline (previous), files, assets, gaps, 0 };
  guint n_added = 0;

  if (!draft->own && names_assets (previous))
    return slw_fail (
        error, SLW_ERROR_BUILD,
        _("The build has no “%s”, so the game would lose the assets that the site’s one names. Add it to the build."),
        draft->context.name);

  for (guint i = 0; i < draft->files->len; i++)
    g_hash_table_add (files, (char *) slw_draft_file (draft, i)->path);
  if (draft->own && !take_own_list (&writer, own, draft->own, error))
    return FALSE;

  for (guint i = 0; i < draft->files->len; i++)
    {
      const char *path = slw_draft_file (draft, i)->path;

      if (g_hash_table_contains (own->numbers, path))
        continue;
      if (!slw_rows_check_path (path, '|', error))
        return FALSE;
      g_string_append_printf (out, "%s|%s%s", path, path, writer.newline);
      n_added++;
    }
  if (draft->own && n_added > 0)
    g_ptr_array_add (
        draft->remarks,
        g_strdup_printf (g_dngettext (GETTEXT_PACKAGE,
                                      "Added %'u file that the build’s file list does not name.",
                                      "Added %'u files that the build’s file list does not name.",
                                      n_added),
                         n_added));
  return TRUE;
}

const SlwPlainFormat slw_format_filelist = {
  .id = "filelist",
  .names = { "filelist.txt" },
  .recognise = recognise,
  .read = read_manifest,
  .list_assets = list_assets,
  .write = write_manifest,
};
