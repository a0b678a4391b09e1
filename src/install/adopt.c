#include "install/adopt.h"

#include "feed/plain/plain.h"
#include "install/piece-io.h"

#include <errno.h>

static const SlwDigest *
get_digest (const SlwRelease *release, const SlwFile *file, guint32 n)
{
  return &slw_release_piece (release, file->first_piece + n)->digest;
}

static gboolean
have_same_content (const SlwRelease *a, const SlwFile *in_a, const SlwRelease *b,
                   const SlwFile *in_b)
{
  if (!slw_file_has_content (in_a) || !slw_file_has_content (in_b)
      || in_a->n_pieces != in_b->n_pieces)
    return FALSE;

  for (guint32 n = 0; n < in_a->n_pieces; n++)
    if (!slw_digest_equal (get_digest (a, in_a, n), get_digest (b, in_b, n)))
      return FALSE;

  return TRUE;
}

static void
carry_over (SlwSurvey *target, guint32 number, const SlwSurvey *installed, guint32 old_number)
{
  SlwFile *file = slw_release_file (target->release, number);
  const SlwFile *old = slw_release_file (installed->release, old_number);

  if (target->release->modeless && old->type == SLW_FILE_EXECUTABLE)
    file->type = SLW_FILE_EXECUTABLE;

  /* A tag does not fix the size: what is fetched again under it may have another. */
  if (file->size == SLW_SIZE_UNKNOWN && old->size != SLW_SIZE_UNKNOWN
      && (slw_state_has_content (installed->states[old_number])
          || slw_digest_is_checkable (get_digest (target->release, file, 0))))
    slw_release_learn_size (target->release, file->first_piece, old->size);

  target->records[number] = installed->records[old_number];
  memcpy (target->quick + file->first_piece, installed->quick + old->first_piece,
          file->n_pieces * sizeof *target->quick);
  memcpy (target->found + file->first_piece, installed->found + old->first_piece, file->n_pieces);

  /* Left unseen, a file whose mode is to change is judged again by its record. */
  if (file->type == old->type || !slw_state_has_content (installed->states[old_number]))
    target->states[number] = installed->states[old_number];
}

/* Saves looking at a file twice: what the installed release's survey found holds here too. */
static void
use_installed (SlwSurvey *target, guint32 number, const SlwSurvey *installed, guint32 old_number)
{
  const SlwFile *file = slw_release_file (target->release, number);
  const SlwFile *old;

  if (old_number == SLW_NONE || !slw_record_is_ours (&installed->records[old_number]))
    return;

  old = slw_release_file (installed->release, old_number);
  if (have_same_content (target->release, file, installed->release, old))
    carry_over (target, number, installed, old_number);
  else if (slw_state_has_content (installed->states[old_number]) && slw_file_has_content (file)
           && old->n_pieces > 0
           && slw_releases_are_comparable (target->release, installed->release))
    target->states[number] = SLW_STATE_CHANGED;
}

/* On a filesystem that ignores case, a file whose name changes only by case seems to be there
 * already, and would then be removed under its old name. */
static void
undo_case_confusion (SlwScan *scan, const guint32 *predecessors)
{
  const SlwRelease *old = scan->installed->release;
  g_autoptr (GHashTable) leaving = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < old->files->len; i++)
    if (slw_scan_is_obsolete (scan, i))
      g_hash_table_add (leaving, g_utf8_casefold (slw_release_file (old, i)->path, -1));

  for (guint i = 0; g_hash_table_size (leaving) > 0 && i < scan->target->release->files->len; i++)
    {
      const char *path = slw_release_file (scan->target->release, i)->path;
      g_autofree char *folded = NULL;

      if (!slw_state_has_content (scan->target->states[i]) || predecessors[i] != SLW_NONE)
        continue;

      folded = g_utf8_casefold (path, -1);
      if (g_hash_table_contains (leaving, folded))
        scan->target->states[i] = SLW_STATE_CHANGED;
    }
}

static gboolean
share_a_path (const SlwRelease *a, const SlwRelease *b)
{
  for (guint i = 0; i < a->files->len; i++)
    if (slw_release_find (b, slw_release_file (a, i)->path) != SLW_NONE)
      return TRUE;

  return FALSE;
}

static gboolean
is_intact_file (const SlwSurvey *installed, const char *path)
{
  guint32 number = installed != NULL ? slw_release_find (installed->release, path) : SLW_NONE;

  return number != SLW_NONE && slw_record_is_ours (&installed->records[number])
         && slw_state_has_content (installed->states[number]);
}

/* Returns the release that the manifest in the folder describes, unless it is the ledger's. */
static SlwRelease *
read_saved_manifest (SlwScan *scan, const SlwScanRequest *request)
{
  const SlwRelease *release = request->release;
  const SlwRelease *old = scan->installed != NULL ? scan->installed->release : NULL;
  SlwPlainContext context = { release->manifest_name, request->game->platform,
                              request->game->game_version };
  g_autoptr (SlwRelease) described = NULL;
  g_autoptr (GBytes) saved = NULL;

  scan->manifest = release->manifest_name != NULL ? SLW_MANIFEST_ABSENT : SLW_MANIFEST_CURRENT;
  if (release->manifest_name == NULL || request->dir->root < 0)
    return NULL;

  saved = slw_folder_read (request->dir->root, release->manifest_name, SLW_MAX_MANIFEST_SIZE);
  if (saved == NULL)
    {
      scan->manifest = errno == ENOENT ? SLW_MANIFEST_ABSENT : SLW_MANIFEST_FOREIGN;
      return NULL;
    }

  /* After a change of format, one of the game's own files may have the name. */
  if (is_intact_file (scan->installed, release->manifest_name))
    {
      scan->manifest = SLW_MANIFEST_OUTDATED;
      return NULL;
    }

  if (g_bytes_equal (saved, release->manifest))
    {
      scan->manifest = SLW_MANIFEST_CURRENT;
      return old == NULL || !slw_digest_equal (&old->id, &release->id)
                 ? slw_plain_read (saved, &context, NULL)
                 : NULL;
    }

  scan->manifest = SLW_MANIFEST_OUTDATED;
  if (old != NULL && old->manifest != NULL && g_bytes_equal (saved, old->manifest))
    return NULL;

  described = slw_plain_read (saved, &context, NULL);
  if (described != NULL && share_a_path (described, release))
    {
      scan->superseded = slw_release_ref (described);
      return g_steal_pointer (&described);
    }

  scan->manifest = SLW_MANIFEST_FOREIGN;
  return NULL;
}

/* Content with no digest can only be taken on trust: on the word of the manifest that an in-game
 * updater saved, or else because it is as long as the server's and no older. */
static gboolean
may_presume (const SlwRelease *release, const SlwFile *file, const SlwSource *source,
             const SlwRelease *saved, SlwCursor *cursor)
{
  guint32 number = saved != NULL ? slw_release_find (saved, file->path) : SLW_NONE;
  const SlwFile *listed = number != SLW_NONE ? slw_release_file (saved, number) : NULL;
  struct stat info;

  if (listed != NULL && get_digest (saved, listed, 0)->kind != SLW_DIGEST_NONE)
    return have_same_content (release, file, saved, listed);

  return source->modified != 0 && slw_cursor_stat (cursor, file->path, &info)
         && (guint64) info.st_size == source->length && info.st_mtime >= source->modified;
}

static void
presume (SlwSurvey *target, const SlwRelease *saved, int root)
{
  const SlwRelease *release = target->release;
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (root);

  for (guint i = 0; i < release->sources->len; i++)
    {
      const SlwSource *source = slw_release_source (release, i);
      guint32 piece;
      guint32 number;

      if (slw_source_is_checkable (release, source))
        continue;

      piece = source->yields[0].piece;
      number = slw_release_file_of_piece (release, piece);
      if (target->states[number] == SLW_STATE_UNSEEN && target->quick[piece] == 0
          && may_presume (release, slw_release_file (release, number), source, saved, &cursor))
        target->quick[piece] = SLW_QUICK_PRESUMED;
    }
}

gboolean
slw_adopt (SlwScan *scan, const SlwScanRequest *request, SlwProgress *progress,
           GCancellable *cancellable, GError **error)
{
  const SlwSurvey *installed = request->installed;
  SlwRelease *release = request->release;
  g_autoptr (SlwRelease) saved = read_saved_manifest (scan, request);
  g_autofree guint32 *predecessors =
      installed != NULL ? slw_release_match_paths (release, installed->release) : NULL;

  scan->target = slw_survey_new (release, installed != NULL && installed->ignore_modes);

  for (guint i = 0; i < release->files->len; i++)
    {
      const SlwFile *file = slw_release_file (release, i);
      SlwRecord *record = &scan->target->records[i];

      if (!slw_rules_wants (request->rules, request->components, file->path))
        continue;

      record->flags = SLW_RECORD_INSTALLED;
      if (!slw_file_has_content (file))
        continue;

      if (slw_globs_match (request->rules->keep, file->path))
        record->flags |= SLW_RECORD_KEPT;
      else
        {
          record->flags |= SLW_RECORD_UNSURE;
          if (installed != NULL)
            use_installed (scan->target, i, installed, predecessors[i]);
        }
    }

  if (request->dir->root >= 0)
    presume (scan->target, saved, request->dir->root);
  if (!slw_survey_run (scan->target, request->dir->root, NULL, progress, cancellable, error))
    return FALSE;

  if (installed != NULL && installed->release != release)
    undo_case_confusion (scan, predecessors);
  return TRUE;
}
