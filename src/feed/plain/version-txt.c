/* version.txt and files.txt: lines of "path,digest" or "path|digest", perhaps with a size. */
#include "feed/plain/format.h"
#include "feed/plain/rows.h"
#include "feed/plain/spelling.h"

#include <glib/gi18n-lib.h>

/* Columns are counted from the right, since the path may hold the separator. */
static guint
find_digest_column (const SlwRows *rows, gboolean tagged)
{
  guint last = rows->columns->len - 1;
  SlwDigest digest;

  if (last < 2 || !slw_spelling_is_number (slw_rows_column (rows, last))
      || (!tagged && slw_spelling_read_digest (slw_rows_column (rows, last), &digest)))
    return last;
  if (tagged && rows->separator == ',' && !slw_spelling_is_tag (slw_rows_column (rows, last - 1)))
    return last;
  return last - 1;
}

/* A tie goes to digests: a damaged row must not switch checking off for the others. */
static gboolean
is_tagged (GBytes *text)
{
  g_autoptr (SlwRows) rows = slw_rows_new (text);
  gint64 lead = 0;

  while (slw_rows_next (rows))
    lead += slw_rows_has_digest (rows) ? -1 : 1;
  return lead > 0;
}

/* Keeps a server's error message, such as "Sorry, try later", from passing as a row. */
static gboolean
can_be_tag (const char *text)
{
  return slw_spelling_is_tag (text) || !strpbrk (text, " \t\"<>{}[];|");
}

static gboolean
read_row (SlwListing *listing, const SlwRows *rows, gboolean tagged, GError **error)
{
  guint column = find_digest_column (rows, tagged);
  const char *value = slw_rows_column (rows, column);
  const char *size = slw_rows_column (rows, column + 1);
  SlwEntry entry = { .line = rows->line, .size = SLW_SIZE_UNKNOWN, .tag = tagged ? value : NULL };

  if (column == 0)
    return slw_fail_line (error, rows->line,
                          _("Expected a path, “%c” and a digest, but found “%s”."), rows->separator,
                          value);
  if (tagged ? value[0] == '\0' || !can_be_tag (value)
             : !slw_spelling_read_digest (value, &entry.digest))
    return slw_fail_line (error, rows->line, _("“%s” is not a digest of 32, 40 or 64 hex digits."),
                          value);
  if (tagged && !slw_spelling_is_tag (value)
      && slw_spelling_is_tag (slw_rows_column (rows, column - 1)))
    return slw_fail_line (error, rows->line, _("“%s” follows the digest, which must come last."),
                          value);
  if (size[0] != '\0'
      && !g_ascii_string_to_unsigned (size, 10, 0, SLW_MAX_RELEASE_SIZE, &entry.size, NULL))
    return slw_fail_line (error, rows->line, _("“%s” is not a possible size."), size);

  g_autofree char *path = slw_rows_join (rows, column);
  entry.path = path;
  return slw_listing_add (listing, &entry, error);
}

static gboolean
read_manifest (SlwListing *listing, GBytes *text, GError **error)
{
  if (!slw_rows_check_limits (text, error))
    return FALSE;

  gboolean tagged = is_tagged (text);
  g_autoptr (SlwRows) rows = slw_rows_new (text);
  while (slw_rows_next (rows))
    if (!read_row (listing, rows, tagged, error))
      return FALSE;
  return TRUE;
}

static gboolean
write_manifest (GString *out, SlwPlainDraft *draft, GBytes *previous, GError **error)
{
  g_autoptr (SlwRows) rows = slw_rows_new (previous);
  const char *newline = slw_rows_get_newline (previous);
  const char *example = NULL;
  char separator = g_str_equal (draft->context.name, "files.txt") ? '|' : ',';

  if (slw_rows_next (rows))
    {
      separator = rows->separator;
      example = slw_rows_column (rows, find_digest_column (rows, FALSE));
    }
  for (guint i = 0; i < draft->files->len; i++)
    {
      const SlwPlainFile *file = slw_draft_file (draft, i);
      g_autofree char *digest = slw_spelling_write_digest (&file->digest, example);

      if (!slw_rows_check_path (file->path, separator, error))
        return FALSE;
      g_string_append_printf (out, "%s%c%s%s", file->path, separator, digest, newline);
    }
  return TRUE;
}

const SlwPlainFormat slw_format_version_txt = {
  .id = "version-txt",
  .names = { "version.txt", "files.txt" },
  .read = read_manifest,
  .write = write_manifest,
};
