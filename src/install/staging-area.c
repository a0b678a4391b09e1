#include "install/staging-area.h"

#include "core/folder.h"

#include <dirent.h>
#include <fcntl.h>

#define KEY_LENGTH 32
#define PARTIAL_SUFFIX ".part"

static void
entry_free (gpointer data)
{
  SlwStagedEntry *entry = data;

  g_free (entry->name);
  g_free (entry);
}

static char *
dup_key (const char *name)
{
  return g_strndup (name, strcspn (name, "."));
}

static SlwWalk
add_entry (const char *name, int parent, int type, gpointer entries)
{
  SlwStagedEntry *entry = g_new0 (SlwStagedEntry, 1);
  const char *dot = strchr (name, '.');
  struct stat info;

  entry->name = g_strdup (name);
  if (dot != NULL && !g_str_equal (dot, PARTIAL_SUFFIX))
    entry->quick = g_ascii_strtoull (dot + 1, NULL, 16) | 1;
  else if (dot != NULL && type == DT_REG && fstatat (parent, name, &info, AT_SYMLINK_NOFOLLOW) == 0)
    entry->held = info.st_size;

  g_hash_table_insert (entries, dup_key (name), entry);
  return SLW_WALK_SKIP;
}

GHashTable *
slw_staging_area_list (int stage, GError **error)
{
  g_autoptr (GHashTable) entries =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, entry_free);

  if (stage >= 0 && !slw_folder_walk (stage, add_entry, entries, error))
    return NULL;

  return g_steal_pointer (&entries);
}

const SlwStagedEntry *
slw_staging_area_find (GHashTable *entries, const char *name)
{
  g_autofree char *key = g_hash_table_size (entries) > 0 ? dup_key (name) : NULL;

  return key != NULL ? g_hash_table_lookup (entries, key) : NULL;
}

static SlwWalk
remove_entry (const char *name, int parent, int type, gpointer data)
{
  slw_folder_remove (parent, name);
  return SLW_WALK_SKIP;
}

void
slw_staging_area_empty (int stage)
{
  slw_folder_walk (stage, remove_entry, NULL, NULL);
}

char *
slw_staged_name (const SlwRelease *release, const SlwFile *file, guint64 quick)
{
  g_autoptr (GString) identity = g_string_new (file->path);
  g_autofree char *key = NULL;
  SlwDigest digest;

  g_string_append_c (identity, '\0');
  for (guint32 n = 0; n < file->n_pieces; n++)
    g_string_append_len (identity,
                         (const char *) &slw_release_piece (release, file->first_piece + n)->digest,
                         sizeof (SlwDigest));
  if (file->target != NULL)
    g_string_append (identity, file->target);

  digest = slw_digest_compute (SLW_DIGEST_SHA256, identity->str, identity->len);
  key = slw_digest_to_hex (&digest);
  key[KEY_LENGTH] = '\0';

  if (quick == 0 || file->n_pieces != 1
      || slw_digest_is_checkable (&slw_release_piece (release, file->first_piece)->digest))
    return g_steal_pointer (&key);

  return g_strdup_printf ("%s.%016" G_GINT64_MODIFIER "x", key, quick);
}

char *
slw_partial_name (const SlwRelease *release, const SlwSource *source)
{
  const SlwDigest *digest = &slw_release_piece (release, source->yields[0].piece)->digest;
  g_autofree char *hex = slw_digest_to_hex (digest);
  g_autofree char *tied = NULL;
  SlwDigest tag;

  if (slw_digest_is_checkable (digest))
    return g_strconcat (hex, PARTIAL_SUFFIX, NULL);

  /* Nothing could tell afterwards that two versions had been spliced, so the name holds the one
   * that the server had. */
  tag = slw_digest_for_tag (hex, source->validator != NULL ? source->validator : "");
  tied = slw_digest_to_hex (&tag);
  return g_strconcat (tied, PARTIAL_SUFFIX, NULL);
}
