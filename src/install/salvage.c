#include "install/salvage.h"

#include "core/path.h"
#include "install/journal.h"
#include "install/piece-io.h"
#include "install/staging-area.h"
#include "install/workbench.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

/* The install folder may be somebody's whole home. */
#define MAX_FOREIGN_FILES 100000

typedef struct
{
  const char *path;
  guint64 size;
  gboolean in_stage;
} Candidate;

typedef struct
{
  SlwScan *scan;
  const SlwInstallDir *dir;
  SlwProgress *progress;
  GCancellable *cancellable;

  SlwDigestKind kind;        /* of the missing pieces; none if there are none to look for */
  GHashTable *missing_sizes; /* of the files that have them */
  GArray *candidates;
  guint64 total;
  GMutex mutex;
} Salvage;

typedef struct
{
  Salvage *salvage;
  const Candidate *candidate;
} Reading;

static void
add_candidate (Salvage *salvage, const char *path, guint64 size, gboolean in_stage)
{
  Candidate candidate = { g_string_chunk_insert (salvage->scan->strings, path), size, in_stage };

  g_array_append_val (salvage->candidates, candidate);
  salvage->total += size;
}

/* Notes what a file to write still lacks. What is at its path is worth cutting into chunks unless
 * nearly all of it was found in place, as after a flipped bit. */
static void
add_file_to_write (Salvage *salvage, guint32 number)
{
  const SlwScan *scan = salvage->scan;
  const SlwRelease *release = scan->target->release;
  const SlwFile *file = slw_release_file (release, number);
  guint64 size_on_disk = scan->target->records[number].size;
  guint64 missing = 0;

  for (guint32 piece = file->first_piece; piece < file->first_piece + file->n_pieces; piece++)
    if (scan->places[scan->group_of[piece]].path == NULL
        && slw_digest_is_checkable (&slw_release_piece (release, piece)->digest))
      {
        salvage->kind = slw_release_piece (release, piece)->digest.kind;
        missing += slw_release_piece (release, piece)->size;
      }

  if (missing > 0)
    g_hash_table_add (salvage->missing_sizes, (gpointer) &file->size);
  if (scan->target->states[number] == SLW_STATE_CHANGED && size_on_disk > 0
      && missing > file->size / 100)
    add_candidate (salvage, file->path, size_on_disk, FALSE);
}

/* After a change of format, the ledger's digests say nothing about the target's pieces. */
static void
add_obsolete_files (Salvage *salvage)
{
  const SlwSurvey *installed = salvage->scan->installed;

  if (installed == NULL
      || slw_releases_are_comparable (installed->release, salvage->scan->target->release))
    return;

  for (guint i = 0; i < installed->release->files->len; i++)
    if (slw_scan_is_obsolete (salvage->scan, i) && installed->records[i].size > 0)
      add_candidate (salvage, slw_release_file (installed->release, i)->path,
                     installed->records[i].size, FALSE);
}

static void
add_leftovers (Salvage *salvage)
{
  const SlwScan *scan = salvage->scan;
  g_autoptr (GHashTable) in_use = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  const SlwStagedEntry *entry;
  struct stat info;

  for (guint i = 0; i < scan->target->release->files->len; i++)
    if (scan->staged->states[i] != SLW_STATE_UNSEEN)
      g_hash_table_add (
          in_use, (gpointer) slw_staging_area_find (scan->stage_entries, scan->staged_names[i]));

  g_hash_table_iter_init (&iter, scan->stage_entries);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &entry))
    if (entry->held == 0 && !g_hash_table_contains (in_use, entry)
        && fstatat (salvage->dir->stage, entry->name, &info, AT_SYMLINK_NOFOLLOW) == 0
        && S_ISREG (info.st_mode))
      add_candidate (salvage, entry->name, info.st_size, TRUE);
}

static gboolean
is_listed (const SlwSurvey *survey, const char *path)
{
  guint32 number = survey != NULL ? slw_release_find (survey->release, path) : SLW_NONE;

  if (number != SLW_NONE)
    return (survey->records[number].flags & SLW_RECORD_INSTALLED) != 0;

  return survey != NULL && g_strcmp0 (path, survey->release->manifest_name) == 0;
}

static SlwWalk
visit_entry (const char *path, int parent, int type, gpointer data)
{
  Salvage *salvage = data;
  SlwScan *scan = salvage->scan;
  struct stat info;
  guint64 size;

  if (type == DT_DIR)
    return g_str_equal (path, SLW_STATE_FOLDER) || g_str_has_prefix (path, SLW_SET_ASIDE_PREFIX)
                   || faccessat (parent, slw_path_name (path), R_OK | X_OK, 0) < 0
               ? SLW_WALK_SKIP
               : SLW_WALK_CONTINUE;

  if (is_listed (scan->target, path) || is_listed (scan->installed, path))
    return SLW_WALK_CONTINUE;

  if (type == DT_REG && salvage->kind != SLW_DIGEST_NONE
      && fstatat (parent, slw_path_name (path), &info, AT_SYMLINK_NOFOLLOW) == 0)
    {
      size = info.st_size;
      if (g_hash_table_contains (salvage->missing_sizes, &size))
        add_candidate (salvage, path, size, FALSE);
    }

  return ++scan->foreign_files < MAX_FOREIGN_FILES ? SLW_WALK_CONTINUE : SLW_WALK_STOP;
}

static gboolean
files_went_missing (const SlwSurvey *installed)
{
  return installed == NULL
         || memchr (installed->states, SLW_STATE_MISSING, installed->release->files->len) != NULL;
}

static void
offer (const Reading *reading, const SlwDigest *digest, guint64 offset, guint64 size, guint64 quick)
{
  SlwScan *scan = reading->salvage->scan;
  guint32 group = slw_scan_find_group (scan, digest);

  if (group == SLW_NONE)
    return;

  g_mutex_lock (&reading->salvage->mutex);
  if (scan->places[group].path == NULL)
    scan->places[group] =
        (SlwPlace){ reading->candidate->path, offset, size, quick, reading->candidate->in_stage };
  g_mutex_unlock (&reading->salvage->mutex);
}

static gboolean
offer_chunk (const guint8 *chunk, gsize size, guint64 offset, gpointer data, GError **error)
{
  const Reading *reading = data;
  SlwDigest digest = slw_digest_compute (reading->salvage->kind, chunk, size);

  offer (reading, &digest, offset, size, slw_quick_digest (chunk, size));
  slw_progress_advance (reading->salvage->progress, size);
  return TRUE;
}

/* A candidate that cannot be read only means more to fetch. */
static gboolean
read_candidate (gsize item, SlwWorkbench *bench, gpointer data, GError **error)
{
  Salvage *salvage = data;
  const SlwChunker *chunker = &salvage->scan->target->release->chunker;
  const Candidate *candidate = &g_array_index (salvage->candidates, Candidate, item);
  g_auto (SlwCursor) stage = SLW_CURSOR_INIT (salvage->dir->stage);
  g_auto (SlwFd) fd =
      slw_cursor_open (candidate->in_stage ? &stage : &bench->cursor, candidate->path, O_RDONLY, 0);
  Reading reading = { salvage, candidate };
  SlwDigest digest = { .kind = salvage->kind };
  guint64 quick;

  if (fd < 0)
    return TRUE;

  if (chunker->average_size > 0)
    slw_chunker_split (chunker, fd, offer_chunk, &reading, salvage->cancellable, NULL);
  else if (slw_hash_at (fd, 0, candidate->size, &digest, &quick, bench->buffer, salvage->progress,
                        salvage->cancellable))
    offer (&reading, &digest, 0, candidate->size, quick);

  return TRUE;
}

gboolean
slw_salvage (SlwScan *scan, const SlwScanRequest *request, SlwProgress *progress,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) missing_sizes = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  Salvage salvage = {
    .scan = scan,
    .dir = request->dir,
    .progress = progress,
    .cancellable = cancellable,
    .missing_sizes = missing_sizes,
    .candidates = candidates,
  };
  gboolean succeeded;

  for (guint i = 0; i < scan->target->release->files->len; i++)
    if (slw_scan_must_write (scan, i))
      add_file_to_write (&salvage, i);

  /* The count and the finds are extras, so a folder that cannot be listed is no error. */
  if (request->count_foreign
      || (salvage.kind != SLW_DIGEST_NONE && files_went_missing (scan->installed)))
    slw_folder_walk (request->dir->root, visit_entry, &salvage, NULL);

  if (salvage.kind == SLW_DIGEST_NONE)
    return TRUE;

  add_obsolete_files (&salvage);
  if (request->use_leftovers)
    add_leftovers (&salvage);
  if (salvage.total > 0)
    slw_progress_begin (progress,
                        (SlwSample){ .phase = SLW_PHASE_VERIFYING, .total = salvage.total });

  g_mutex_init (&salvage.mutex);
  succeeded = slw_workbench_for (request->dir->root, candidates->len, 1, read_candidate, &salvage,
                                 cancellable, error);
  g_mutex_clear (&salvage.mutex);

  return succeeded;
}
