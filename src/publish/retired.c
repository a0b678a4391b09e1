#include "publish/retired.h"

#include <unistd.h>

#define FILE_NAME "retired.ini"
#define FORMAT 1
#define MAX_SIZE ((gsize) 256 * 1024 * 1024)

static const char *const groups[] = {
  [SLW_RETIRED_RELEASE] = "Releases",
  [SLW_RETIRED_PATCH] = "Patches",
  [SLW_RETIRED_STRAY] = "Strays",
};

GHashTable *
slw_retired_table_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

void
slw_retired_table_add (GHashTable *table, const char *address, SlwRetiredKind kind, gint64 since)
{
  SlwRetired entry = { .kind = kind, .since = since };

  g_hash_table_insert (table, g_strdup (address), g_memdup2 (&entry, sizeof entry));
}

static void
add_root (GHashTable *roots, const SlwObject *object, SlwRetiredKind kind)
{
  g_autofree char *address = slw_object_dup_address (object);

  slw_retired_table_add (roots, address, kind, g_get_real_time () / G_USEC_PER_SEC);
}

GHashTable *
slw_retired_list_roots (const SlwFeed *feed)
{
  GHashTable *roots = slw_retired_table_new ();

  for (guint t = 0; t < feed->tracks->len; t++)
    {
      const SlwTrack *track = feed->tracks->pdata[t];

      for (guint r = 0; r < track->releases->len; r++)
        {
          const SlwFeedRelease *release = track->releases->pdata[r];

          add_root (roots, &release->index, SLW_RETIRED_RELEASE);
          for (guint p = 0; p < release->patches->len; p++)
            add_root (roots, &g_array_index (release->patches, SlwFeedPatch, p).object,
                      SLW_RETIRED_PATCH);
        }
    }
  return roots;
}

GHashTable *
slw_retired_load (const SlwStore *store)
{
  GHashTable *table = slw_retired_table_new ();
  g_autoptr (GBytes) text = slw_folder_read (store->root, FILE_NAME, MAX_SIZE);
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (text == NULL || !g_key_file_load_from_bytes (file, text, G_KEY_FILE_NONE, NULL)
      || g_key_file_get_integer (file, "Retired", "Format", NULL) != FORMAT)
    return table;

  for (guint kind = 0; kind < G_N_ELEMENTS (groups); kind++)
    {
      g_auto (GStrv) addresses = g_key_file_get_keys (file, groups[kind], NULL, NULL);

      for (char **address = addresses; address != NULL && *address != NULL; address++)
        {
          gint64 since = g_key_file_get_int64 (file, groups[kind], *address, NULL);

          if (since > 0)
            slw_retired_table_add (table, *address, kind, since);
        }
    }
  return table;
}

gboolean
slw_retired_save (const SlwStore *store, GHashTable *table, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GBytes) content = NULL;
  GHashTableIter iter;
  const char *address;
  const SlwRetired *entry;
  gsize size;
  char *text;

  /* Most edits of a young site retire nothing. */
  if (g_hash_table_size (table) == 0 && faccessat (store->root, FILE_NAME, F_OK, 0) < 0)
    return TRUE;

  g_key_file_set_integer (file, "Retired", "Format", FORMAT);
  g_hash_table_iter_init (&iter, table);
  while (g_hash_table_iter_next (&iter, (gpointer *) &address, (gpointer *) &entry))
    g_key_file_set_int64 (file, groups[entry->kind], address, entry->since);

  text = g_key_file_to_data (file, &size, NULL);
  content = g_bytes_new_take (text, size);
  return slw_folder_replace (store->root, FILE_NAME, content, error);
}
