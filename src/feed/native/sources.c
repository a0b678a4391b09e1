/* Every value is stored relative to the one before it, so that a change to one source changes few
 * bytes of the table. */
#include "feed/native/sources.h"

enum
{
  KINDS,
  ADDRESSES,
  RANGES,
  COUNTS,
  YIELDS,
  NEEDS,
  N_COLUMNS
};

/* The lowest bit of a kind; the rest is the encoding. */
#define SAME_ADDRESS 1

/* Needs are stored as runs, so their count is not bounded by the table's size. */
#define MAX_NEEDS (4 * SLW_MAX_PIECES)

/* What the next source is expected to hold. */
typedef struct
{
  const char *address;
  guint64 offset;
  guint64 piece;
  guint64 need;
  guint32 n_needs; /* so far */
} Expected;

static guint64
end_of_yield (const SlwRelease *release, const SlwYield *yield)
{
  if (release == NULL || yield->piece >= release->pieces->len)
    return 0;
  return yield->offset + slw_release_piece (release, yield->piece)->size;
}

static void
write_yields (GByteArray *column, const SlwRelease *release, const SlwSource *source,
              Expected *expected)
{
  guint64 offset = 0;

  for (const SlwYield *yield = source->yields; yield != source->yields + source->n_yields; yield++)
    {
      slw_column_write_near (column, yield->piece, expected->piece);
      slw_column_write_near (column, yield->offset, offset);
      expected->piece = yield->piece + 1;
      offset = end_of_yield (release, yield);
    }
}

static void
write_needs (GByteArray *column, const SlwSource *source, Expected *expected)
{
  for (guint32 i = 0, run; i < source->n_needs; i += run)
    {
      run = 1;
      while (i + run < source->n_needs && source->needs[i + run] == source->needs[i] + run)
        run++;

      slw_column_write_near (column, source->needs[i], expected->need);
      slw_column_write_number (column, run - 1);
      expected->need = source->needs[i] + run;
    }
}

void
slw_sources_write (GByteArray *parent, const SlwRelease *release, const GArray *sources)
{
  GByteArray *columns[N_COLUMNS];
  Expected expected = { 0 };

  slw_columns_begin (columns, N_COLUMNS);
  for (guint i = 0; i < sources->len; i++)
    {
      const SlwSource *source = &g_array_index (sources, SlwSource, i);
      gboolean same = g_strcmp0 (source->address, expected.address) == 0;

      slw_column_write_number (columns[KINDS], source->encoding << 1 | (same ? SAME_ADDRESS : 0));
      if (!same)
        slw_column_write_string (columns[ADDRESSES], source->address);
      slw_column_write_near (columns[RANGES], source->offset, same ? expected.offset : 0);
      slw_column_write_number (columns[RANGES], source->length + 1);
      slw_column_write_number (columns[RANGES], source->estimate);
      slw_column_write_number (columns[RANGES], source->decoded_size);
      slw_column_write_number (columns[COUNTS], source->n_yields);
      slw_column_write_number (columns[COUNTS], source->n_needs);
      if (source->n_yields > 0)
        write_yields (columns[YIELDS], release, source, &expected);
      write_needs (columns[NEEDS], source, &expected);

      expected.address = source->address;
      expected.offset = source->offset + source->length;
    }
  slw_columns_finish (columns, N_COLUMNS, parent);
}

static void
read_yields (SlwColumn *column, const SlwRelease *release, SlwSource *source, Expected *expected)
{
  guint64 offset = 0;

  source->yields = g_new (SlwYield, source->n_yields);
  for (guint32 i = 0; i < source->n_yields; i++)
    {
      source->yields[i].piece = slw_column_read_near (column, expected->piece);
      source->yields[i].offset = slw_column_read_near (column, offset);
      expected->piece = source->yields[i].piece + 1;
      offset = end_of_yield (release, &source->yields[i]);
    }
}

static void
read_needs (SlwColumn *column, SlwSource *source, Expected *expected)
{
  source->needs = g_new0 (guint32, source->n_needs);
  for (guint32 i = 0; i < source->n_needs && !column->broken;)
    {
      guint32 end;

      expected->need = slw_column_read_near (column, expected->need);
      end = i + 1 + slw_column_read_at_most (column, source->n_needs - i - 1);
      while (i < end)
        source->needs[i++] = expected->need++;
    }
  expected->n_needs += source->n_needs;
}

static gboolean
read_source (SlwColumn *columns, SlwRelease *release, SlwSource *source, Expected *expected)
{
  guint32 kind = slw_column_read_at_most (&columns[KINDS], SLW_ENCODING_ZSTD << 1 | SAME_ADDRESS);

  if ((kind & SAME_ADDRESS) == 0)
    {
      const char *address = slw_column_read_string (&columns[ADDRESSES]);

      expected->address = release != NULL ? slw_release_keep (release, address) : address;
      expected->offset = 0;
    }

  source->encoding = kind >> 1;
  source->address = expected->address;
  source->offset = slw_column_read_near (&columns[RANGES], expected->offset);
  source->length = slw_column_read_number (&columns[RANGES]) - 1;
  source->estimate = slw_column_read_number (&columns[RANGES]);
  source->decoded_size = slw_column_read_at_most (&columns[RANGES], G_MAXUINT32);
  expected->offset = source->offset + source->length;

  source->n_yields = slw_column_read_at_most (&columns[COUNTS], columns[YIELDS].left / 2);
  source->n_needs = slw_column_read_at_most (
      &columns[COUNTS], MIN (SLW_MAX_FRAME_SIZE, MAX_NEEDS - expected->n_needs));
  read_yields (&columns[YIELDS], release, source, expected);
  read_needs (&columns[NEEDS], source, expected);

  return source->address != NULL && !columns[COUNTS].broken && !columns[NEEDS].broken;
}

gboolean
slw_sources_read (SlwColumn *parent, SlwRelease *release, GArray *sources)
{
  SlwColumn columns[N_COLUMNS];
  Expected expected = { 0 };

  slw_column_read_columns (parent, columns, N_COLUMNS);
  if (columns[KINDS].left > SLW_MAX_PIECES)
    return FALSE;

  while (columns[KINDS].left > 0)
    {
      SlwSource source = { 0 };
      gboolean valid = read_source (columns, release, &source, &expected);

      g_array_append_val (sources, source);
      if (!valid)
        return FALSE;
    }
  return slw_columns_are_spent (columns, N_COLUMNS);
}
