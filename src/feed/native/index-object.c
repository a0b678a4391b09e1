/* The two ways an index travels: whole, and as a difference from an earlier one. */
#include "feed/native/index.h"

#include "feed/native/frame.h"
#include "feed/native/header.h"
#include "feed/native/sources.h"

#define PATCH_MAGIC "SLWP"

/* Most of an index is digests, which no level compresses. */
#define LEVEL 9

enum
{
  DIFFERENCE,
  FRAMES,
  N_PARTS
};

static GBytes *
compress (GBytes *content, GBytes *base)
{
  g_autoptr (SlwCompressor) compressor = slw_compressor_new ();
  SlwColumn in = slw_column_for_bytes (content);
  SlwColumn prefix = base != NULL ? slw_column_for_bytes (base) : (SlwColumn){ 0 };

  return slw_compressor_run (compressor, in.next, in.left, prefix.next, prefix.left, LEVEL, TRUE);
}

static GBytes *
decompress (const SlwColumn *frame, GBytes *base, GError **error)
{
  SlwColumn prefix = base != NULL ? slw_column_for_bytes (base) : (SlwColumn){ 0 };
  GBytes *content = slw_frame_unpack (frame->next, frame->left, prefix.next, prefix.left,
                                      (gsize) SLW_MAX_INDEX_SIZE);

  if (content == NULL)
    slw_fail_damaged_index (error);
  return content;
}

GBytes *
slw_index_write_object (const SlwRelease *release)
{
  return compress (release->index, NULL);
}

SlwRelease *
slw_index_read_object (GBytes *object, const SlwDigest *id, GError **error)
{
  SlwColumn frame = slw_column_for_bytes (object);
  g_autoptr (GBytes) index = decompress (&frame, NULL, error);

  return index != NULL ? slw_index_read (index, id, error) : NULL;
}

static void
write_part (GByteArray *object, GBytes *content, GBytes *base)
{
  g_autoptr (GBytes) frame = compress (content, base);

  slw_column_write_column (object, g_bytes_get_data (frame, NULL), g_bytes_get_size (frame));
}

GBytes *
slw_index_write_patch (const SlwRelease *release, const SlwRelease *base, const GArray *patches)
{
  GByteArray *object = g_byte_array_new ();
  GByteArray *columns = g_byte_array_new ();
  g_autoptr (GBytes) table = NULL;

  slw_sources_write (columns, release, patches);
  table = g_byte_array_free_to_bytes (columns);

  slw_header_write (object, PATCH_MAGIC);
  write_part (object, release->index, base->index);
  write_part (object, table, NULL);
  return g_byte_array_free_to_bytes (object);
}

/* Returns the table of frames, and finds the difference of the indexes. */
static GBytes *
open_patch (GBytes *object, SlwColumn *parts, GError **error)
{
  SlwColumn in = slw_column_for_bytes (object);

  if (!slw_header_read (&in, PATCH_MAGIC, error))
    return NULL;

  slw_column_read_columns (&in, parts, N_PARTS);
  return decompress (&parts[FRAMES], NULL, error);
}

static gboolean
read_table (GBytes *table, SlwRelease *release, GArray *patches, GError **error)
{
  SlwColumn in = slw_column_for_bytes (table);

  if (!slw_sources_read (&in, release, patches) || !slw_columns_are_spent (&in, 1))
    return slw_fail_damaged_index (error);

  for (guint i = 0; release != NULL && i < patches->len; i++)
    if (!slw_release_check_source (release, &g_array_index (patches, SlwSource, i), error))
      return FALSE;
  return TRUE;
}

SlwRelease *
slw_index_read_patch (GBytes *object, SlwRelease *base, const SlwDigest *id, GError **error)
{
  SlwColumn parts[N_PARTS];
  g_autoptr (GBytes) table = open_patch (object, parts, error);
  g_autoptr (GBytes) base_index = NULL;
  g_autoptr (GBytes) index = NULL;
  g_autoptr (SlwRelease) release = NULL;

  if (table == NULL)
    return NULL;

  base_index = base->index != NULL ? g_bytes_ref (base->index) : slw_index_write (base);
  index = decompress (&parts[DIFFERENCE], base_index, error);
  release = index != NULL ? slw_index_read (index, id, error) : NULL;
  if (release == NULL)
    return NULL;

  release->base = slw_release_ref (base);
  return read_table (table, release, release->patches, error) ? g_steal_pointer (&release) : NULL;
}

GStrv
slw_index_list_patch_packs (GBytes *object, GError **error)
{
  SlwColumn parts[N_PARTS];
  g_autoptr (GBytes) table = open_patch (object, parts, error);
  g_autoptr (GArray) patches = g_array_new (FALSE, TRUE, sizeof (SlwSource));
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GStrvBuilder) packs = g_strv_builder_new ();

  g_array_set_clear_func (patches, (GDestroyNotify) slw_source_clear);
  if (table == NULL || !read_table (table, NULL, patches, error))
    return NULL;

  for (guint i = 0; i < patches->len; i++)
    {
      const char *address = g_array_index (patches, SlwSource, i).address;

      if (g_hash_table_add (seen, (gpointer) address))
        g_strv_builder_add (packs, address);
    }
  return g_strv_builder_end (packs);
}
