/* The pass over JSON text that comes before json-glib sees it. It refuses what would crash or
 * mislead that parser: deep nesting, broken escapes, and the comments and single quotes that could
 * hide either. It also finds the rows of one list. Private to feed/json.c. */
#pragma once

#include <glib.h>

typedef struct
{
  guint32 start;
  guint32 end;
  guint32 line;
} SlwJsonSpan;

typedef struct
{
  const char *list_name;   /* the root's member to split into rows, or NULL */
  const char *number_name; /* the root's member whose digits to find, or NULL */
  guint max_rows;
  GArray *rows; /* SlwJsonSpan; if NULL, the scan ends where the list starts */

  /* Results. */
  gboolean has_list;
  SlwJsonSpan list; /* between its brackets */
  guint list_end_line;
  SlwJsonSpan number; /* its end is 0 if there is none */
} SlwJsonScan;

gboolean slw_json_scan (const char *text, gsize size, SlwJsonScan *scan, GError **error);
