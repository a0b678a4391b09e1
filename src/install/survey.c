#include "install/survey.h"

#include "core/error.h"
#include "core/path.h"
#include "install/piece-io.h"
#include "install/workbench.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>

#define FILES_PER_STAT_BATCH 256
/* A job is long enough for the kernel to read ahead, and short enough to keep the cores even. */
#define JOB_SIZE ((guint64) 4 * 1024 * 1024)
#define COST_OF_OPENING ((guint64) 32 * 1024)

typedef enum
{
  MARK_TO_HASH = 1 << 0,
  MARK_EXECUTABLE = 1 << 1,
  MARK_HARD_LINKED = 1 << 2,
} Mark;

/* A run of one file's pieces. */
typedef struct
{
  guint32 file;
  guint32 first_piece;
  guint32 n_pieces;
  guint64 offset;
} Span;

typedef struct
{
  SlwSurvey *survey;
  const char *const *names;
  SlwProgress *progress;
  GCancellable *cancellable;

  guint8 *marks;
  GArray *spans;
  GArray *job_starts; /* guint: the first span of each job, and then the end */
} Run;

SlwSurvey *
slw_survey_new (SlwRelease *release, gboolean ignore_modes)
{
  SlwSurvey *survey = g_new0 (SlwSurvey, 1);

  survey->release = slw_release_ref (release);
  survey->ignore_modes = ignore_modes;
  /* One more than needed, so that an empty release has arrays too. */
  survey->records = g_new0 (SlwRecord, release->files->len + 1);
  survey->states = g_new0 (guint8, release->files->len + 1);
  survey->quick = g_new0 (guint64, release->pieces->len + 1);
  survey->found = g_new0 (guint8, release->pieces->len + 1);

  return survey;
}

void
slw_survey_free (SlwSurvey *survey)
{
  slw_release_unref (survey->release);
  g_free (survey->records);
  g_free (survey->states);
  g_free (survey->quick);
  g_free (survey->found);
  g_free (survey);
}

static const char *
get_path (const Run *run, guint32 number)
{
  return run->names != NULL ? run->names[number]
                            : slw_release_file (run->survey->release, number)->path;
}

static SlwState
judge_mode (const Run *run, guint32 number)
{
  const SlwSurvey *survey = run->survey;
  gboolean wanted = slw_release_file (survey->release, number)->type == SLW_FILE_EXECUTABLE;
  gboolean actual = (run->marks[number] & MARK_EXECUTABLE) != 0;

  if (wanted == actual || survey->ignore_modes || (actual && survey->release->modeless))
    return SLW_STATE_INTACT;

  /* Its other names would change mode with it, so it is written anew. */
  return (run->marks[number] & MARK_HARD_LINKED) ? SLW_STATE_CHANGED : SLW_STATE_WRONG_MODE;
}

/* A player may link an empty folder of the game, such as the one for saves, to a folder elsewhere,
 * whose drive need not be there now. */
static gboolean
is_linked_elsewhere (SlwCursor *cursor, const char *path)
{
  struct stat info;

  return slw_is_outward_link (cursor, path)
         && (fstatat (cursor->root, path, &info, 0) < 0 || S_ISDIR (info.st_mode));
}

/* What they keep in such a folder is theirs to look after. */
static gboolean
is_kept_elsewhere (const SlwRecord *record, SlwCursor *cursor, const char *path)
{
  g_autofree char *blocker =
      record->flags & SLW_RECORD_KEPT ? slw_find_blocker (cursor, path) : NULL;

  return blocker != NULL && is_linked_elsewhere (cursor, blocker);
}

static SlwState
judge_stat (Run *run, guint32 number, const struct stat *info, SlwCursor *cursor)
{
  const SlwFile *file = slw_release_file (run->survey->release, number);
  SlwRecord *record = &run->survey->records[number];
  g_autofree char *target = NULL;

  if ((record->flags & SLW_RECORD_KEPT) && !S_ISDIR (info->st_mode))
    return SLW_STATE_INTACT;
  if (file->type == SLW_FILE_FOLDER)
    return S_ISDIR (info->st_mode) || is_linked_elsewhere (cursor, file->path) ? SLW_STATE_INTACT
                                                                               : SLW_STATE_CHANGED;
  if (file->type == SLW_FILE_LINK)
    {
      target = slw_cursor_read_link (cursor, get_path (run, number));
      return g_strcmp0 (target, file->target) == 0 ? SLW_STATE_INTACT : SLW_STATE_CHANGED;
    }
  if (!S_ISREG (info->st_mode))
    return SLW_STATE_CHANGED;

  if (info->st_mode & S_IXUSR)
    run->marks[number] |= MARK_EXECUTABLE;
  if (info->st_nlink > 1)
    run->marks[number] |= MARK_HARD_LINKED;

  if ((record->flags & SLW_RECORD_UNSURE) || !slw_record_matches (record, info))
    {
      slw_record_set_stat (record, info);
      run->marks[number] |= MARK_TO_HASH;
      return SLW_STATE_CHANGED;
    }

  memset (run->survey->found + file->first_piece, TRUE, file->n_pieces);
  return judge_mode (run, number);
}

static gboolean
stat_file (gsize number, SlwWorkbench *bench, gpointer data, GError **error)
{
  Run *run = data;
  SlwSurvey *survey = run->survey;
  struct stat info;

  if (survey->states[number] != SLW_STATE_UNSEEN
      || !(survey->records[number].flags & SLW_RECORD_INSTALLED))
    return TRUE;

  survey->states[number] = SLW_STATE_MISSING;
  if (bench->cursor.root < 0)
    return TRUE;

  if (slw_cursor_stat (&bench->cursor, get_path (run, number), &info))
    survey->states[number] = judge_stat (run, number, &info, &bench->cursor);
  else if (errno != ENOENT && errno != ENOTDIR && errno != EINVAL)
    return slw_fail_errno (error, _("Could not read “%s”"), get_path (run, number));
  else if (is_kept_elsewhere (&survey->records[number], &bench->cursor, get_path (run, number)))
    survey->states[number] = SLW_STATE_INTACT;

  return TRUE;
}

/* A piece of unknown size is all of its file. */
static guint64
get_piece_size (const SlwSurvey *survey, guint32 file, guint32 piece)
{
  guint64 size = slw_release_piece (survey->release, piece)->size;

  return size != SLW_SIZE_UNKNOWN ? size : survey->records[file].size;
}

/* Adds spans for the pieces that lie within the file as it is, and returns their size. */
static guint64
add_spans (Run *run, guint32 number, guint64 *job_size)
{
  const SlwFile *file = slw_release_file (run->survey->release, number);
  guint64 offset = 0;
  Span *span = NULL;

  for (guint32 piece = file->first_piece; piece < file->first_piece + file->n_pieces; piece++)
    {
      guint64 size = get_piece_size (run->survey, number, piece);

      if (offset + size > run->survey->records[number].size)
        break;

      if (*job_size >= JOB_SIZE)
        {
          g_array_append_val (run->job_starts, run->spans->len);
          *job_size = 0;
          span = NULL;
        }
      if (span == NULL)
        {
          Span added = { .file = number, .first_piece = piece, .offset = offset };

          g_array_append_val (run->spans, added);
          span = &g_array_index (run->spans, Span, run->spans->len - 1);
          *job_size += COST_OF_OPENING;
        }

      span->n_pieces++;
      offset += size;
      *job_size += size;
    }

  return offset;
}

static gboolean
hash_span (Run *run, const Span *span, SlwWorkbench *bench, GError **error)
{
  SlwSurvey *survey = run->survey;
  SlwFile *file = slw_release_file (survey->release, span->file);
  g_auto (SlwFd) fd = slw_cursor_open (&bench->cursor, get_path (run, span->file), O_RDONLY, 0);
  guint64 offset = span->offset;

  /* A file that cannot be read is damaged, unless the fault is this process's. */
  if (fd < 0)
    return (errno != EMFILE && errno != ENFILE && errno != ENOMEM)
           || slw_fail_errno (error, _("Could not read “%s”"), file->path);

  for (guint32 piece = span->first_piece; piece < span->first_piece + span->n_pieces; piece++)
    {
      guint64 size = get_piece_size (survey, span->file, piece);
      gboolean is_new = survey->quick[piece] <= SLW_QUICK_PRESUMED;

      survey->found[piece] = slw_piece_check_at (slw_release_piece (survey->release, piece), fd,
                                                 offset, size, &survey->quick[piece], bench->buffer,
                                                 run->progress, run->cancellable);
      if (survey->found[piece] && is_new && offset == 0 && survey->release->modeless
          && slw_fd_is_program (fd))
        file->type = SLW_FILE_EXECUTABLE;
      offset += size;
    }

  if (span->offset == 0)
    slw_progress_add_files (run->progress, 1);
  return TRUE;
}

static gboolean
hash_job (gsize job, SlwWorkbench *bench, gpointer data, GError **error)
{
  Run *run = data;
  const guint *starts = &g_array_index (run->job_starts, guint, job);

  for (guint i = starts[0]; i < starts[1]; i++)
    if (!hash_span (run, &g_array_index (run->spans, Span, i), bench, error))
      return FALSE;

  return TRUE;
}

static void
judge_content (Run *run, guint32 number)
{
  SlwSurvey *survey = run->survey;
  const SlwFile *file = slw_release_file (survey->release, number);

  if (memchr (survey->found + file->first_piece, FALSE, file->n_pieces) != NULL)
    return;

  if (file->size == SLW_SIZE_UNKNOWN)
    slw_release_learn_size (survey->release, file->first_piece, survey->records[number].size);
  if (file->size == survey->records[number].size)
    survey->states[number] = judge_mode (run, number);
}

gboolean
slw_survey_run (SlwSurvey *survey, int root, const char *const *names, SlwProgress *progress,
                GCancellable *cancellable, GError **error)
{
  guint n_files = survey->release->files->len;
  g_autofree guint8 *marks = g_new0 (guint8, n_files);
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (Span));
  g_autoptr (GArray) job_starts = g_array_new (FALSE, FALSE, sizeof (guint));
  Run run = { survey, names, progress, cancellable, marks, spans, job_starts };
  SlwSample work = { .phase = SLW_PHASE_VERIFYING };
  guint64 job_size = JOB_SIZE;

  if (!slw_workbench_for (root, n_files, FILES_PER_STAT_BATCH, stat_file, &run, cancellable, error))
    return FALSE;

  for (guint i = 0; i < n_files; i++)
    if (marks[i] & MARK_TO_HASH)
      {
        guint n_spans = spans->len;

        work.total += add_spans (&run, i, &job_size);
        work.files_total += spans->len > n_spans;
      }
  g_array_append_val (job_starts, spans->len);

  if (work.total > 0)
    slw_progress_begin (progress, work);
  if (!slw_workbench_for (root, job_starts->len - 1, 1, hash_job, &run, cancellable, error))
    return FALSE;

  for (guint i = 0; i < n_files; i++)
    if (marks[i] & MARK_TO_HASH)
      judge_content (&run, i);

  return TRUE;
}

SlwSurvey *
slw_survey_installed (const SlwLedger *ledger, const SlwInstallDir *dir, gboolean deep,
                      SlwProgress *progress, GCancellable *cancellable, GError **error)
{
  const SlwRelease *release = ledger->release;
  g_autoptr (SlwSurvey) survey = slw_survey_new (ledger->release, ledger->ignore_modes);

  for (guint i = 0; i < release->pieces->len; i++)
    survey->quick[i] = ledger->quick[i];

  for (guint i = 0; i < release->files->len; i++)
    {
      survey->records[i] = ledger->records[i];
      if (deep && ledger->records[i].flags == SLW_RECORD_INSTALLED
          && slw_file_has_content (slw_release_file (release, i)))
        survey->records[i].flags |= SLW_RECORD_UNSURE;
    }

  if (!slw_survey_run (survey, dir->root, NULL, progress, cancellable, error))
    return NULL;

  return g_steal_pointer (&survey);
}
