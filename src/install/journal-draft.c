#include "install/journal-draft.h"

#include "core/error.h"
#include "core/path.h"
#include "feed/plain/plain.h"
#include "install/staging-area.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>

typedef struct
{
  const SlwDraftRequest *request;
  const SlwScan *scan;
  SlwJournal *journal;
  SlwCursor cursor;
  GHashTable *cleared; /* the paths that steps so far move out */
} Draft;

static void
draft_clear (Draft *draft)
{
  g_clear_pointer (&draft->journal, slw_journal_free);
  slw_cursor_clear (&draft->cursor);
  g_hash_table_unref (draft->cleared);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Draft, draft_clear)

/* @info is that of a file that is ours to delete, or NULL. */
static void
move_out (Draft *draft, const char *path, const struct stat *info)
{
  SlwStep step = { .kind = info != NULL ? SLW_STEP_RETIRE : SLW_STEP_DISPLACE, .path = path };

  if (g_hash_table_contains (draft->cleared, path))
    return;

  if (info != NULL)
    slw_record_set_stat (&step.record, info);
  slw_journal_add (draft->journal, step);
  g_hash_table_add (
      draft->cleared,
      (gpointer) slw_journal_step (draft->journal, draft->journal->steps->len - 1)->path);
}

static gboolean
is_kept (const SlwScan *scan, guint32 number)
{
  return (scan->target->records[number].flags & SLW_RECORD_KEPT) != 0;
}

static gboolean
is_leaving (const SlwScan *scan, guint32 old_number)
{
  guint32 number = slw_scan_find_successor (scan, old_number);

  if (number == SLW_NONE)
    return slw_scan_is_dropped (scan, old_number);

  return slw_record_is_ours (&scan->installed->records[old_number])
         && slw_scan_must_write (scan, number) && !is_kept (scan, number);
}

/* Looks again at the files that are leaving. Each is ours to delete if its size and time, or else
 * its content, are as we left them. */
static SlwSurvey *
survey_leaving (const Draft *draft, const SlwLedger *ledger, GError **error)
{
  const SlwSurvey *installed = draft->scan->installed;
  g_autoptr (SlwSurvey) survey = slw_survey_new (installed->release, TRUE);

  memcpy (survey->quick, installed->quick, installed->release->pieces->len * sizeof *survey->quick);
  for (guint i = 0; i < installed->release->files->len; i++)
    if (is_leaving (draft->scan, i))
      survey->records[i] =
          slw_state_has_content (installed->states[i]) ? installed->records[i] : ledger->records[i];

  if (!slw_survey_run (survey, draft->request->dir->root, NULL, NULL, NULL, error))
    return NULL;

  return g_steal_pointer (&survey);
}

static void
prune_above (Draft *draft, const char *path, const char *previous)
{
  gsize length = slw_path_name (path) - path;
  g_autofree char *folder = NULL;

  if (length == 0 || strncmp (path, previous, length) == 0)
    return;

  folder = g_strndup (path, length - 1);
  slw_journal_add (draft->journal, (SlwStep){ .kind = SLW_STEP_PRUNE, .path = folder });
}

static gboolean
clear_old_files (Draft *draft, GError **error)
{
  const SlwRelease *old = draft->scan->installed->release;
  g_autoptr (SlwSurvey) leaving = survey_leaving (draft, draft->request->ledger, error);
  const char *previous = "";
  struct stat info;

  if (leaving == NULL)
    return FALSE;

  for (guint i = 0; i < old->files->len; i++)
    {
      const SlwFile *file = slw_release_file (old, i);

      /* A folder that stands where a file of ours was is the player's. */
      if (leaving->states[i] > SLW_STATE_MISSING && file->type != SLW_FILE_FOLDER
          && slw_cursor_stat (&draft->cursor, file->path, &info) && !S_ISDIR (info.st_mode))
        move_out (draft, file->path, leaving->states[i] == SLW_STATE_INTACT ? &info : NULL);
    }

  for (guint i = 0; i < old->files->len; i++)
    {
      const SlwFile *file = slw_release_file (old, i);

      if (file->type == SLW_FILE_FOLDER && draft->scan->installed->states[i] == SLW_STATE_INTACT)
        slw_journal_add (draft->journal, (SlwStep){ .kind = SLW_STEP_PRUNE, .path = file->path });
      else if (leaving->states[i] != SLW_STATE_UNSEEN
               && slw_scan_find_successor (draft->scan, i) == SLW_NONE)
        {
          prune_above (draft, file->path, previous);
          previous = file->path;
        }
    }

  return TRUE;
}

static void
clear_manifests (Draft *draft)
{
  const SlwScan *scan = draft->scan;
  const SlwRelease *old = scan->installed != NULL ? scan->installed->release : NULL;
  const char *name = scan->target->release->manifest_name;
  g_autoptr (GBytes) saved = NULL;
  struct stat info;
  guint32 number;

  if (draft->request->replace_manifest && slw_cursor_stat (&draft->cursor, name, &info))
    move_out (draft, name, scan->manifest == SLW_MANIFEST_OUTDATED ? &info : NULL);

  if (old == NULL || old->manifest_name == NULL || g_strcmp0 (old->manifest_name, name) == 0)
    return;

  number = slw_scan_find_wanted (scan, old->manifest_name);
  saved = slw_folder_read (draft->request->dir->root, old->manifest_name, SLW_MAX_MANIFEST_SIZE);
  if (saved != NULL && slw_cursor_stat (&draft->cursor, old->manifest_name, &info)
      && (number == SLW_NONE || slw_scan_must_write (scan, number)))
    move_out (draft, old->manifest_name, g_bytes_equal (saved, old->manifest) ? &info : NULL);
}

/* Returns whether the file is still to be written. */
static gboolean
clear_way (Draft *draft, guint32 number)
{
  const SlwFile *file = slw_release_file (draft->scan->target->release, number);
  g_autofree char *blocker = NULL;
  struct stat info;

  if (g_hash_table_contains (draft->cleared, file->path))
    return TRUE;

  if (slw_cursor_stat (&draft->cursor, file->path, &info))
    {
      if (is_kept (draft->scan, number) && draft->scan->target->states[number] == SLW_STATE_MISSING)
        return FALSE;
      if (file->type != SLW_FILE_FOLDER || !S_ISDIR (info.st_mode))
        move_out (draft, file->path, NULL);
    }
  else if (errno == ENOTDIR && (blocker = slw_find_blocker (&draft->cursor, file->path)) != NULL)
    move_out (draft, blocker, NULL);

  return TRUE;
}

/* What an in-game updater fetched is the game's too, where its manifest has a digest to prove it.
 */
static gboolean
retire_superseded_files (Draft *draft, GError **error)
{
  SlwRelease *release = draft->scan->superseded;
  GArray *steps = draft->journal->steps;
  g_autoptr (SlwSurvey) survey = slw_survey_new (release, TRUE);
  g_autofree guint32 *numbers = g_new (guint32, steps->len);

  for (guint i = 0; i < steps->len; i++)
    {
      const SlwStep *step = &g_array_index (steps, SlwStep, i);

      numbers[i] =
          step->kind == SLW_STEP_DISPLACE ? slw_release_find (release, step->path) : SLW_NONE;
      if (numbers[i] != SLW_NONE)
        survey->records[numbers[i]].flags = SLW_RECORD_INSTALLED | SLW_RECORD_UNSURE;
    }

  if (!slw_survey_run (survey, draft->request->dir->root, NULL, NULL, NULL, error))
    return FALSE;

  for (guint i = 0; i < steps->len; i++)
    if (numbers[i] != SLW_NONE && survey->states[numbers[i]] == SLW_STATE_INTACT)
      {
        g_array_index (steps, SlwStep, i).kind = SLW_STEP_RETIRE;
        g_array_index (steps, SlwStep, i).record = survey->records[numbers[i]];
      }

  return TRUE;
}

static gboolean
place_file (Draft *draft, guint32 number, GError **error)
{
  const SlwFile *file = slw_release_file (draft->scan->target->release, number);
  const char *name = draft->scan->staged_names[number];
  struct stat info;

  if (fstatat (draft->request->dir->stage, name, &info, AT_SYMLINK_NOFOLLOW) < 0
      || (slw_file_has_content (file) && (guint64) info.st_size != file->size))
    return slw_fail (error, SLW_ERROR_DISK, _("The downloaded copy of “%s” was lost"), file->path);

  slw_journal_add (draft->journal,
                   (SlwStep){ .kind = SLW_STEP_PLACE, .path = file->path, .staged_name = name });
  return TRUE;
}

static gboolean
is_link (Draft *draft, const char *path)
{
  struct stat info;

  return slw_cursor_stat (&draft->cursor, path, &info) && S_ISLNK (info.st_mode);
}

static gboolean
fill_way (Draft *draft, guint32 number, gboolean write, GError **error)
{
  const SlwFile *file = slw_release_file (draft->scan->target->release, number);
  SlwState state = draft->scan->target->states[number];
  SlwStep step = { .kind = SLW_STEP_MAKE_FOLDER, .path = file->path };

  if (write && file->type != SLW_FILE_FOLDER)
    return place_file (draft, number, error);

  if (state == SLW_STATE_WRONG_MODE && !draft->request->ignore_modes)
    step.kind =
        file->type == SLW_FILE_EXECUTABLE ? SLW_STEP_SET_EXECUTABLE : SLW_STEP_CLEAR_EXECUTABLE;
  else if (file->type != SLW_FILE_FOLDER || state == SLW_STATE_UNSEEN
           || (!write && is_link (draft, file->path)))
    return TRUE;

  slw_journal_add (draft->journal, step);
  return TRUE;
}

SlwJournal *
slw_journal_draft (const SlwDraftRequest *request, GError **error)
{
  const SlwScan *scan = request->scan;
  const SlwRelease *release = scan->target->release;
  g_autofree guint8 *writes = g_new0 (guint8, release->files->len);
  g_auto (Draft) draft = {
    .request = request,
    .scan = scan,
    .journal = slw_journal_new (),
    .cursor = SLW_CURSOR_INIT (request->dir->root),
    .cleared = g_hash_table_new (g_str_hash, g_str_equal),
  };

  /* In-game clients go by the manifest, so it leaves first and arrives last. */
  clear_manifests (&draft);
  if (scan->installed != NULL && !clear_old_files (&draft, error))
    return NULL;

  for (guint i = 0; i < release->files->len; i++)
    writes[i] = slw_scan_must_write (scan, i) && clear_way (&draft, i);
  if (scan->superseded != NULL && !retire_superseded_files (&draft, error))
    return NULL;

  for (guint i = 0; i < release->files->len; i++)
    if (!fill_way (&draft, i, writes[i], error))
      return NULL;

  if (request->replace_manifest)
    slw_journal_add (draft.journal, (SlwStep){ .kind = SLW_STEP_PLACE,
                                               .path = release->manifest_name,
                                               .staged_name = SLW_STAGED_MANIFEST });

  return g_steal_pointer (&draft.journal);
}
