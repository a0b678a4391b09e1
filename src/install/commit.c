#include "install/commit.h"

#include "core/error.h"
#include "install/envelope.h"
#include "install/steps.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <unistd.h>

#define NEXT_LEDGER "ledger.next"
#define HOLDING_FOLDER "holding"

typedef enum
{
  PHASE_CLEAR,
  PHASE_FILL,
  PHASE_UNFILL,
  PHASE_RESTORE,
  PHASE_NONE,
} Phase;

static const char *const journal_names[] = {
  [PHASE_CLEAR] = "journal.clear",
  [PHASE_FILL] = "journal.fill",
  [PHASE_UNFILL] = "journal.unfill",
  [PHASE_RESTORE] = "journal.restore",
};

typedef struct
{
  SlwSteps steps;
  Phase phase;
} Commit;

/* A name that cannot be looked up is taken to be there: that is the safe side of every use. */
static gboolean
exists (const SlwInstallDir *dir, const char *name)
{
  struct stat info;

  return fstatat (dir->state, name, &info, AT_SYMLINK_NOFOLLOW) == 0 || errno != ENOENT;
}

static Phase
find_phase (const SlwInstallDir *dir)
{
  for (Phase phase = 0; dir->state >= 0 && phase < PHASE_NONE; phase++)
    if (exists (dir, journal_names[phase]))
      return phase;

  return PHASE_NONE;
}

/* The next ledger stays until the folder is whole again, whichever way it went. */
gboolean
slw_commit_is_half_done (const SlwInstallDir *dir)
{
  return find_phase (dir) != PHASE_NONE && exists (dir, NEXT_LEDGER);
}

static gboolean
flush_and_rename (const SlwInstallDir *dir, const char *from, const char *to, GError **error)
{
  if (syncfs (dir->state) < 0 || renameat (dir->state, from, dir->state, to) < 0)
    return slw_install_dir_fail_write (dir, error);

  fsync (dir->state);
  return TRUE;
}

static gboolean
enter (Commit *commit, Phase phase, GError **error)
{
  if (!flush_and_rename (commit->steps.dir, journal_names[commit->phase], journal_names[phase],
                         error))
    return FALSE;

  commit->phase = phase;
  return TRUE;
}

static gboolean
go_forward (Commit *commit, GError **error)
{
  if (commit->phase == PHASE_CLEAR
      && !(slw_steps_forward (&commit->steps, TRUE, error) && enter (commit, PHASE_FILL, error)))
    return FALSE;

  return slw_steps_forward (&commit->steps, FALSE, error)
         && flush_and_rename (commit->steps.dir, NEXT_LEDGER, SLW_LEDGER_NAME, error);
}

static gboolean
go_back (Commit *commit, GError **error)
{
  const SlwInstallDir *dir = commit->steps.dir;

  if (commit->phase == PHASE_FILL && !enter (commit, PHASE_UNFILL, error))
    return FALSE;
  if (commit->phase == PHASE_UNFILL && !slw_steps_back (&commit->steps, FALSE, error))
    return FALSE;
  if (commit->phase != PHASE_RESTORE && !enter (commit, PHASE_RESTORE, error))
    return FALSE;
  if (!slw_steps_back (&commit->steps, TRUE, error))
    return FALSE;

  syncfs (dir->state);
  return unlinkat (dir->state, NEXT_LEDGER, 0) == 0 || slw_install_dir_fail_write (dir, error);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* The folder is whole by now. What fails here is tried again by the next transaction. */
static void
tidy (Commit *commit, SlwOutcome *outcome)
{
  const SlwInstallDir *dir = commit->steps.dir;
  g_autoptr (GPtrArray) set_aside = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = NULL;

  if (!slw_steps_dispose (&commit->steps, set_aside, &folder, &error))
    g_info ("%s", error->message);
  else if (unlinkat (dir->state, HOLDING_FOLDER, AT_REMOVEDIR) == 0)
    unlinkat (dir->state, journal_names[commit->phase], 0);

  g_ptr_array_sort (set_aside, compare_paths);
  for (guint i = 0; i < set_aside->len; i++)
    g_info ("Set %s aside in %s", (const char *) set_aside->pdata[i], folder);

  if (set_aside->len > 0)
    {
      g_strfreev (outcome->set_aside);
      outcome->set_aside = (GStrv) g_ptr_array_steal (set_aside, NULL);
      g_free (outcome->set_aside_dir);
      outcome->set_aside_dir = g_steal_pointer (&folder);
    }
}

static void
begin_progress (const SlwJournal *journal, SlwProgress *progress)
{
  SlwSample start = { .phase = SLW_PHASE_FINISHING, .total = journal->steps->len + 1 };

  /* What is moved out is visited again to be disposed of. */
  for (guint i = 0; i < journal->steps->len; i++)
    start.total += slw_journal_step (journal, i)->kind <= SLW_STEP_DISPLACE;

  slw_progress_begin (progress, start);
}

/* Returns whether the folder is whole. @refusal is set if that meant going back. */
static gboolean
run (const SlwInstallDir *dir, const SlwJournal *journal, Phase phase, SlwOutcome *outcome,
     SlwProgress *progress, GError **refusal, GError **error)
{
  g_auto (SlwFd) holding = slw_folder_open (dir->state, HOLDING_FOLDER, TRUE);
  Commit commit = { { dir, journal, holding, progress }, phase };

  if (holding < 0)
    return slw_install_dir_fail_write (dir, error);

  begin_progress (journal, progress);
  if (exists (dir, NEXT_LEDGER) && (phase > PHASE_FILL || !go_forward (&commit, refusal))
      && !go_back (&commit, error))
    return FALSE;

  tidy (&commit, outcome);
  return TRUE;
}

gboolean
slw_commit_check_tidy (const SlwInstallDir *dir, GError **error)
{
  if (unlinkat (dir->state, HOLDING_FOLDER, AT_REMOVEDIR) < 0 && errno != ENOENT)
    return slw_fail_errno (
        error, _("Files from an earlier update could not be moved out of “%s/.slipway/holding”"),
        dir->path);

  /* With nothing held, the journal of a finished commit has no more to say. */
  for (Phase phase = 0; phase < PHASE_NONE; phase++)
    if (unlinkat (dir->state, journal_names[phase], 0) < 0 && errno != ENOENT)
      return slw_install_dir_fail_write (dir, error);

  return TRUE;
}

static gboolean
write_journal (const SlwInstallDir *dir, const SlwJournal *journal, const SlwLedger *next,
               GError **error)
{
  g_autoptr (GBytes) bytes = slw_journal_write (journal);

  if (!slw_commit_check_tidy (dir, error))
    return FALSE;
  if (mkdirat (dir->state, HOLDING_FOLDER, 0777) < 0 || syncfs (dir->state) < 0)
    return slw_install_dir_fail_write (dir, error);

  return slw_ledger_save (next, dir, NEXT_LEDGER, error)
         && slw_folder_replace (dir->state, journal_names[PHASE_CLEAR], bytes, error);
}

gboolean
slw_commit (const SlwInstallDir *dir, const SlwJournal *journal, const SlwLedger *next,
            SlwOutcome *outcome, SlwProgress *progress, GError **error)
{
  g_autoptr (GError) refusal = NULL;

  begin_progress (journal, progress);
  if (!write_journal (dir, journal, next, error)
      || !run (dir, journal, PHASE_CLEAR, outcome, progress, &refusal, error))
    return FALSE;

  if (refusal == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&refusal));
  return FALSE;
}

/* With no journal to go by, the ledger in force stays, a scan shows what is missing, and whatever
 * was being held is put where the player can see it. */
static gboolean
abandon (const SlwInstallDir *dir, Phase phase, GError **error)
{
  g_autofree char *name =
      g_strdup_printf (SLW_SET_ASIDE_PREFIX "%" G_GINT64_FORMAT, g_get_real_time ());

  g_info ("The journal is damaged; what it held goes to %s", name);
  if (unlinkat (dir->state, HOLDING_FOLDER, AT_REMOVEDIR) < 0 && errno != ENOENT
      && renameat (dir->state, HOLDING_FOLDER, dir->root, name) < 0)
    return slw_install_dir_fail_write (dir, error);

  return unlinkat (dir->state, journal_names[phase], 0) == 0
         || slw_install_dir_fail_write (dir, error);
}

static gboolean
recover_locked (SlwInstallDir *dir, SlwOutcome *outcome, SlwProgress *progress, GError **error)
{
  Phase phase = find_phase (dir);
  g_auto (SlwFd) game_lock = -1;
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (SlwJournal) journal = NULL;
  g_autoptr (GError) refusal = NULL;

  if (phase == PHASE_NONE)
    return TRUE;
  if (slw_commit_is_half_done (dir) && !slw_install_dir_lock_out_game (dir, &game_lock, error))
    return FALSE;

  bytes = slw_folder_read (dir->state, journal_names[phase], SLW_MAX_STATE_FILE_SIZE);
  if (bytes == NULL)
    return slw_fail_errno (error, _("Could not read “%s”"), journal_names[phase]);

  journal = slw_journal_read (bytes, &refusal);
  if (g_error_matches (refusal, SLW_ERROR, SLW_ERROR_TOO_NEW))
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return FALSE;
    }
  if (journal == NULL)
    return abandon (dir, phase, error);

  g_info ("Resuming an interrupted commit from %s", journal_names[phase]);
  if (!run (dir, journal, phase, outcome, progress, &refusal, error))
    return FALSE;

  if (refusal != NULL)
    g_info ("The commit was undone: %s", refusal->message);
  return TRUE;
}

gboolean
slw_commit_recover (SlwInstallDir *dir, SlwOutcome *outcome, SlwProgress *progress, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (find_phase (dir) == PHASE_NONE)
    return TRUE;

  if (dir->lock >= 0)
    recover_locked (dir, outcome, progress, &failure);
  else if (slw_install_dir_lock (dir, NULL, &failure))
    {
      recover_locked (dir, outcome, progress, &failure);
      slw_install_dir_unlock (dir);
    }

  if (failure == NULL || !slw_commit_is_half_done (dir))
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}
