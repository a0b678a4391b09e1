/* Columns, the building block of the binary formats: runs of LEB128 numbers, NUL-terminated
 * strings or bytes, each stored after its length.
 *
 * Reading never leaves a column. A bad read gives 0, "" or NULL and marks the column as broken, so
 * a parser checks once, at the end. */
#pragma once

#include <glib.h>

typedef struct
{
  const guint8 *next;
  gsize left;
  gboolean broken;
} SlwColumn;

SlwColumn slw_column_for_bytes (GBytes *bytes);

guint64 slw_column_read_number (SlwColumn *column);
guint32 slw_column_read_at_most (SlwColumn *column, guint32 max);
const guint8 *slw_column_read_bytes (SlwColumn *column, gsize size);
const char *slw_column_read_string (SlwColumn *column);

/* A number that was stored as its distance from @expected, so that a regular run is all zeros. */
guint64 slw_column_read_near (SlwColumn *column, guint64 expected);

/* Takes @n columns out of @parent. */
void slw_column_read_columns (SlwColumn *parent, SlwColumn *columns, guint n);

/* Whether all @n columns were read without fault and to their ends. */
gboolean slw_columns_are_spent (const SlwColumn *columns, guint n);

void slw_column_write_number (GByteArray *column, guint64 value);
void slw_column_write_string (GByteArray *column, const char *text);
void slw_column_write_near (GByteArray *column, guint64 value, guint64 expected);
void slw_column_write_column (GByteArray *parent, const void *data, gsize size);

/* Fills @columns with @n empty ones; then appends them to @parent and frees them. */
void slw_columns_begin (GByteArray **columns, guint n);
void slw_columns_finish (GByteArray **columns, guint n, GByteArray *parent);
