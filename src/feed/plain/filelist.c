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

/* The row as (ssas), flattened so that it holds no tree of variants. */
static GVariant *
read_asset (const SlwRows *rows)
{
  g_autofree char *asset = slw_typed_path (g_strdup (slw_rows_column (rows, 0)));
  g_autofree char *bundle = slw_typed_path (g_strdup (slw_rows_column (rows, 1)));
  GVariantBuilder dependencies;

  g_variant_builder_init (&dependencies, G_VARIANT_TYPE_STRING_ARRAY);
  for (guint i = 2; i < rows->columns->len; i++)
    {
      g_autofree char *name = slw_typed_path (g_strdup (slw_rows_column (rows, i)));

      if (name[0] != '\0')
        g_variant_builder_add_value (&dependencies, g_variant_new_string (name));
    }

  GVariant *parts[] = { g_variant_new_string (asset), g_variant_new_string (bundle),
                        g_variant_builder_end (&dependencies) };
  GVariant *row = g_variant_ref_sink (g_variant_new_tuple (parts, G_N_ELEMENTS (parts)));
  g_variant_get_data (row);
  return row;
}

static gboolean
read_row (SlwListing *listing, const SlwRows *rows, GPtrArray *assets, GHashTable *by_name,
          GError **error)
{
  g_autoptr (GVariant) row = read_asset (rows);
  SlwEntry entry = { .line = rows->line,
                     .path = slw_rows_column (rows, 1),
                     .size = SLW_SIZE_UNKNOWN };
  const char *name;

  g_variant_get_child (row, 0, "&s", &name);
  if (name[0] == '\0' || !memchr (rows->start, '|', rows->row->len))
    return slw_fail_line (error, rows->line,
                          _("Expected an asset, “|” and a bundle, but found “%.*s”."),
                          (int) rows->row->len, rows->start);

  GVariant *earlier = g_hash_table_lookup (by_name, name);
  if (earlier)
    return g_variant_equal (earlier, row)
           || slw_fail_line (error, rows->line,
                             _("“%s” was listed before with another bundle or other dependencies."),
                             name);

  g_hash_table_insert (by_name, (char *) name, row);
  g_ptr_array_add (assets, g_steal_pointer (&row));
  return entry.path[0] == '\0' || slw_listing_add (listing, &entry, error);
}

static gboolean
read_manifest (SlwListing *listing, GBytes *text, GError **error)
{
  g_autoptr (GPtrArray) assets = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (SlwRows) rows = slw_rows_new (text);

  if (!slw_rows_check_limits (text, error))
    return FALSE;
  rows->separator = '|';
  while (slw_rows_next (rows))
    if (!read_row (listing, rows, assets, by_name, error))
      return FALSE;

  listing->release->assets = g_variant_ref_sink (
      g_variant_new_array (G_VARIANT_TYPE ("(ssas)"), (GVariant **) assets->pdata, assets->len));
  g_variant_get_data (listing->release->assets);
  return TRUE;
}

typedef struct
{
  GString *out;
  const char *newline;
  GHashTable *files;  /* the build's paths */
  GHashTable *assets; /* the names in the build's own list */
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

static gboolean
write_own_rows (Writer *writer, GVariant *assets, GError **error)
{
  GVariantIter rows;
  const char *asset;
  const char *bundle;
  const char **dependencies;

  g_variant_iter_init (&rows, assets);
  while (g_variant_iter_next (&rows, "(&s&sas)", &asset, NULL, NULL))
    g_hash_table_add (writer->assets, (char *) asset);

  g_variant_iter_init (&rows, assets);
  while (g_variant_iter_loop (&rows, "(&s&s^a&s)", &asset, &bundle, &dependencies))
    {
      if (bundle[0] != '\0' && !g_hash_table_contains (writer->files, bundle))
        note_gap (writer, g_strdup_printf (_("The bundle “%s” of “%s” is not in the build."),
                                           bundle, asset));
      g_string_append_printf (writer->out, "%s|%s", asset, bundle);
      for (const char **name = dependencies; *name; name++)
        {
          if (!g_hash_table_contains (writer->assets, *name))
            note_gap (writer, g_strdup_printf (_("The dependency “%s” of “%s” is not listed."),
                                               *name, asset));
          g_string_append_printf (writer->out, "|%s", *name);
        }
      g_string_append (writer->out, writer->newline);
    }

  if (writer->n_gaps > 0)
    return slw_fail (error, SLW_ERROR_BUILD,
                     g_dngettext (GETTEXT_PACKAGE, "The build’s file list has %'u gap:%s",
                                  "The build’s file list has %'u gaps:%s", writer->n_gaps),
                     writer->n_gaps, writer->gaps->str);
  return TRUE;
}

static gboolean
read_own_list (SlwListing *listing, GBytes *manifest, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) text = slw_plain_decode (manifest, &cause);

  if (!text || !read_manifest (listing, text, &cause))
    return slw_fail (error, SLW_ERROR_BUILD, _("The build’s file list cannot be read. %s"),
                     cause->message);
  return TRUE;
}

static gboolean
names_assets (GBytes *text)
{
  g_autoptr (SlwRows) rows = slw_rows_new (text);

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
  g_autoptr (GHashTable) assets = g_hash_table_new (g_str_hash, g_str_equal);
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
  if (draft->own
      && !(read_own_list (own, draft->own, error)
           && write_own_rows (&writer, own->release->assets, error)))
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
  .write = write_manifest,
};
