/* The site's record of when things left the feed, from which prune counts its grace period. Players
 * never read it. If it is lost, the periods only start again. */
#pragma once

#include "publish/store.h"

typedef enum
{
  SLW_RETIRED_RELEASE, /* an index, with the packs that it names */
  SLW_RETIRED_PATCH,   /* a patch object, with the packs that it names */
  SLW_RETIRED_STRAY,   /* a file that prune found and nothing names */
} SlwRetiredKind;

typedef struct
{
  SlwRetiredKind kind;
  gint64 since; /* Unix time */
} SlwRetired;

/* These tables map an address to an SlwRetired. */
GHashTable *slw_retired_table_new (void);
void slw_retired_table_add (GHashTable *table, const char *address, SlwRetiredKind kind,
                            gint64 since);

/* Every index and patch object that @feed names, as if it were retired now. */
GHashTable *slw_retired_list_roots (const SlwFeed *feed);

GHashTable *slw_retired_load (const SlwStore *store);
gboolean slw_retired_save (const SlwStore *store, GHashTable *table, GError **error);
