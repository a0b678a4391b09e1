#include "publish/prune.h"

#include "core/error.h"
#include "core/path.h"
#include "feed/native/index.h"
#include "publish/channels.h"
#include "publish/retired.h"

#include <dirent.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#define SECONDS_A_DAY (G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)

/* A file has the highest standing that anything gives it. */
typedef enum
{
  UNKNOWN,
  EXPIRED,
  WAITING,
  NEEDED,
} Standing;

typedef struct
{
  SlwEdit *edit;
  gint64 now;
  gint64 deadline;       /* what was retired by then has expired */
  GHashTable *standings; /* by address */
  SlwPruned *pruned;
} Pruner;

void
slw_pruned_free (SlwPruned *pruned)
{
  g_ptr_array_unref (pruned->remarks);
  g_ptr_array_unref (pruned->deleted);
  g_free (pruned);
}

static Standing
get_standing (const Pruner *pruner, const char *address)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (pruner->standings, address));
}

static void
raise_standing (Pruner *pruner, const char *address, Standing standing)
{
  if (standing > get_standing (pruner, address))
    g_hash_table_insert (pruner->standings, g_strdup (address), GINT_TO_POINTER (standing));
}

static gboolean
parse_name (const char *address, SlwDigest *digest)
{
  return slw_digest_from_hex (slw_path_name (address), digest) && digest->kind == SLW_DIGEST_SHA256;
}

static gboolean
mark_release (Pruner *pruner, const SlwDigest *id, Standing standing, GError **error)
{
  g_autoptr (SlwRelease) release = slw_store_read_release (pruner->edit->store, id, error);

  for (guint i = 0; release != NULL && i < release->sources->len; i++)
    raise_standing (pruner, slw_release_source (release, i)->address, standing);
  return release != NULL;
}

static gboolean
mark_patch (Pruner *pruner, const SlwDigest *digest, Standing standing, GError **error)
{
  g_autoptr (GBytes) object = slw_store_read_object (pruner->edit->store, digest, error);
  g_auto (GStrv) packs = object != NULL ? slw_index_list_patch_packs (object, error) : NULL;

  for (char **pack = packs; pack != NULL && *pack != NULL; pack++)
    raise_standing (pruner, *pack, standing);
  return packs != NULL;
}

/* Gives @standing to the file at @address and to the packs that it names. */
static gboolean
mark (Pruner *pruner, const char *address, SlwRetiredKind kind, Standing standing, GError **error)
{
  SlwDigest digest;

  raise_standing (pruner, address, standing);
  if (kind == SLW_RETIRED_STRAY || !parse_name (address, &digest))
    return TRUE;
  return (kind == SLW_RETIRED_RELEASE ? mark_release : mark_patch) (pruner, &digest, standing,
                                                                    error);
}

static gboolean
mark_all (Pruner *pruner, GError **error)
{
  g_autoptr (GHashTable) roots = slw_retired_list_roots (pruner->edit->feed);
  GHashTableIter iter;
  const char *address;
  const SlwRetired *entry;

  g_hash_table_iter_init (&iter, roots);
  while (g_hash_table_iter_next (&iter, (gpointer *) &address, (gpointer *) &entry))
    if (!mark (pruner, address, entry->kind, NEEDED, error))
      return FALSE;

  /* The upload that follows a prune deletes from the host whatever the folder lacks. */
  g_hash_table_iter_init (&iter, pruner->standings);
  while (g_hash_table_iter_next (&iter, (gpointer *) &address, NULL))
    if (!slw_store_require (pruner->edit->store, address, error))
      return FALSE;

  /* If one of these cannot be read, its packs turn up as strays and wait a full period. */
  g_hash_table_iter_init (&iter, pruner->edit->retired);
  while (g_hash_table_iter_next (&iter, (gpointer *) &address, (gpointer *) &entry))
    mark (pruner, address, entry->kind, entry->since > pruner->deadline ? WAITING : EXPIRED, NULL);
  return TRUE;
}

static void
judge (Pruner *pruner, const char *address, guint64 size)
{
  Standing standing = get_standing (pruner, address);

  if (standing == UNKNOWN)
    {
      slw_retired_table_add (pruner->edit->retired, address, SLW_RETIRED_STRAY, pruner->now);
      standing = pruner->now > pruner->deadline ? WAITING : EXPIRED;
    }

  if (standing == WAITING)
    {
      pruner->pruned->n_waiting++;
      pruner->pruned->waiting_bytes += size;
    }
  else if (standing == EXPIRED)
    {
      g_ptr_array_add (pruner->pruned->deleted, g_strdup (address));
      pruner->pruned->deleted_bytes += size;
    }
}

static SlwWalk
visit (const char *path, int parent, int type, gpointer pruner)
{
  const char *name = slw_path_name (path);
  SlwDigest digest;
  struct stat info;

  if (type == DT_DIR)
    return g_str_equal (path, SLW_INDEXES_FOLDER) || g_str_equal (path, SLW_PACKS_FOLDER)
               ? SLW_WALK_CONTINUE
               : SLW_WALK_SKIP;

  if (type == DT_REG && name != path && parse_name (path, &digest)
      && fstatat (parent, name, &info, 0) == 0)
    judge (pruner, path, info.st_size);
  return SLW_WALK_CONTINUE;
}

static gboolean
is_settled (gpointer address, gpointer entry, gpointer data)
{
  const Pruner *pruner = data;

  return ((const SlwRetired *) entry)->since <= pruner->deadline
         || get_standing (pruner, address) == NEEDED;
}

static gboolean
sweep (Pruner *pruner, GError **error)
{
  const SlwStore *store = pruner->edit->store;
  const GPtrArray *deleted = pruner->pruned->deleted;

  for (guint i = 0; i < deleted->len; i++)
    if (unlinkat (store->root, deleted->pdata[i], 0) < 0)
      return slw_fail_errno (error, _("Could not delete “%s”"), (const char *) deleted->pdata[i]);

  g_hash_table_foreach_remove (pruner->edit->retired, is_settled, pruner);
  return slw_retired_save (store, pruner->edit->retired, error);
}

SlwPruned *
slw_prune (SlwEdit *edit, const SlwPruneOptions *options, GError **error)
{
  g_autoptr (SlwPruned) pruned = g_new0 (SlwPruned, 1);
  g_autoptr (GHashTable) standings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Pruner pruner = { .edit = edit, .standings = standings, .pruned = pruned };
  gboolean changed;

  pruned->remarks = g_ptr_array_new_with_free_func (g_free);
  pruned->deleted = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < edit->feed->tracks->len; i++)
    slw_track_trim (edit->feed, edit->feed->tracks->pdata[i], options->n_kept, pruned->remarks);
  changed = slw_edit_retire (edit) || pruned->remarks->len > 0
            || (edit->keys != NULL && edit->keys->len != edit->feed->n_signatures);

  pruner.now = g_get_real_time () / G_USEC_PER_SEC;
  pruner.deadline = pruner.now - options->days * SECONDS_A_DAY;
  if (!mark_all (&pruner, error) || !slw_folder_walk (edit->store->root, visit, &pruner, error))
    return NULL;

  /* The feed stops naming a file before the file goes. */
  if (!options->dry_run && ((changed && !slw_edit_commit (edit, error)) || !sweep (&pruner, error)))
    return NULL;
  return g_steal_pointer (&pruned);
}
