/* The lines and columns of the two text formats. */
#pragma once

#include "feed/plain/plain.h"

#define SLW_MAX_ROW_LENGTH (1024 * 1024)
#define SLW_MAX_COLUMNS 4000000

/* A cursor over the lines that are not blank. A line ends in LF, CRLF or CR. */
typedef struct
{
  const char *at;
  const char *end;
  guint next_line;
  char separator; /* "|" if half of the first rows have one, else "," */

  guint line;
  const char *start;  /* of the current line in the text */
  GString *row;       /* a copy of that line, which the columns point into */
  GPtrArray *columns; /* without the spaces and quotes around them; at least one */
} SlwRows;

SlwRows *slw_rows_new (GBytes *text);
void slw_rows_free (SlwRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwRows, slw_rows_free)

/* Refuses text with too many rows or columns, or too long a row. Call it before reading rows. */
gboolean slw_rows_check_limits (GBytes *text, GError **error);

/* Moves to the next row. Empty columns at its end are dropped. */
gboolean slw_rows_next (SlwRows *rows);

/* "" past the last column. */
const char *slw_rows_column (const SlwRows *rows, guint number);

/* The first @count columns as the one that they were before a separator in it split them. */
char *slw_rows_join (const SlwRows *rows, guint count);

/* Whether a column after the first holds a hex digest. */
gboolean slw_rows_has_digest (const SlwRows *rows);

/* Whether @vote holds for at least half of the first rows, which is enough to tell a format. */
gboolean slw_rows_poll (GBytes *text, gboolean (*vote) (const SlwRows *rows));

/* Refuses, as SLW_ERROR_BUILD, a path that in-game clients would split at @separator. */
gboolean slw_rows_check_path (const char *path, char separator, GError **error);

/* The line ending that @text uses. */
const char *slw_rows_get_newline (GBytes *text);
