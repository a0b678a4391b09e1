#include "install/steps.h"

#include "core/error.h"
#include "core/parallel.h"
#include "core/path.h"
#include "install/piece-io.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <unistd.h>

#define DELETIONS_PER_BATCH 64

#define HELD_NAME_CHARACTERS 48

typedef struct
{
  char text[sizeof "4294967295-" + (gsize) HELD_NAME_CHARACTERS * 4];
} HeldName;

/* The number makes it unique. The name helps whoever finds it after the journal was lost. */
static HeldName
name_held (const SlwSteps *steps, guint number)
{
  HeldName name;
  int length = g_snprintf (name.text, sizeof name.text, "%u-", number);

  g_utf8_strncpy (name.text + length,
                  slw_path_name (slw_journal_step (steps->journal, number)->path),
                  HELD_NAME_CHARACTERS);
  return name;
}

static gboolean
is_absent (void)
{
  return errno == ENOENT || errno == ENOTDIR;
}

/* Both leave an error in errno. Moving in never replaces anything: RENAME_NOREPLACE would say the
 * same in one call, but FUSE and NFS lack it. */
static gboolean
move_in (int from, const char *name, SlwCursor *cursor, const char *path)
{
  int parent = slw_cursor_parent (cursor, path, TRUE);
  struct stat info;

  if (parent < 0)
    return FALSE;
  if (fstatat (parent, slw_path_name (path), &info, AT_SYMLINK_NOFOLLOW) == 0)
    errno = EEXIST;

  return errno == ENOENT && renameat (from, name, parent, slw_path_name (path)) == 0;
}

/* Succeeds too if it was moved before, or there is nothing to move. */
static gboolean
move_out (SlwCursor *cursor, const char *path, int to, const char *name)
{
  struct stat info;
  int parent;

  if (fstatat (to, name, &info, AT_SYMLINK_NOFOLLOW) == 0)
    return TRUE;
  if (errno != ENOENT)
    return FALSE;

  parent = slw_cursor_parent (cursor, path, FALSE);
  if (parent < 0)
    return is_absent ();

  return renameat (parent, slw_path_name (path), to, name) == 0 || is_absent ();
}

static gboolean
is_gone (int folder, const char *name)
{
  struct stat info;

  return fstatat (folder, name, &info, AT_SYMLINK_NOFOLLOW) < 0 && errno == ENOENT;
}

static void
prune (SlwCursor *cursor, const char *path)
{
  g_autofree char *folder = g_strdup (path);

  for (char *end = strchr (folder, '\0'); end != NULL; end = strrchr (folder, '/'))
    {
      int parent;

      *end = '\0';
      parent = slw_cursor_parent (cursor, folder, FALSE);
      if ((parent < 0 || unlinkat (parent, slw_path_name (folder), AT_REMOVEDIR) < 0)
          && errno != ENOENT)
        return;
    }
}

static gboolean
make_folder (SlwCursor *cursor, const char *path)
{
  g_autofree char *inside = g_strconcat (path, "/", NULL);

  return slw_cursor_parent (cursor, inside, TRUE) >= 0;
}

static gboolean
set_executable (SlwCursor *cursor, const char *path, gboolean executable)
{
  g_auto (SlwFd) fd = slw_cursor_open (cursor, path, O_RDONLY, 0);

  return fd >= 0 ? slw_fd_set_executable (fd, executable) : is_absent ();
}

static gboolean
place (const SlwSteps *steps, SlwCursor *cursor, const SlwStep *step)
{
  return move_in (steps->dir->stage, step->staged_name, cursor, step->path)
         || (errno == EEXIST && is_gone (steps->dir->stage, step->staged_name));
}

static gboolean
step_forward (const SlwSteps *steps, SlwCursor *cursor, guint number)
{
  const SlwStep *step = slw_journal_step (steps->journal, number);

  switch (step->kind)
    {
    case SLW_STEP_RETIRE:
    case SLW_STEP_DISPLACE:
      return move_out (cursor, step->path, steps->holding, name_held (steps, number).text);
    case SLW_STEP_PRUNE:
      prune (cursor, step->path);
      return TRUE;
    case SLW_STEP_MAKE_FOLDER:
      return make_folder (cursor, step->path);
    case SLW_STEP_SET_EXECUTABLE:
    case SLW_STEP_CLEAR_EXECUTABLE:
      return set_executable (cursor, step->path, step->kind == SLW_STEP_SET_EXECUTABLE);
    case SLW_STEP_PLACE:
    default:
      return place (steps, cursor, step);
    }
}

static gboolean
take_back (const SlwSteps *steps, SlwCursor *cursor, const SlwStep *step)
{
  g_autofree char *folder = g_path_get_dirname (step->path);

  if (!move_out (cursor, step->path, steps->dir->stage, step->staged_name))
    return FALSE;

  if (strchr (step->path, '/') != NULL)
    prune (cursor, folder);
  return TRUE;
}

static gboolean
step_back (const SlwSteps *steps, SlwCursor *cursor, guint number)
{
  const SlwStep *step = slw_journal_step (steps->journal, number);
  HeldName held = name_held (steps, number);

  switch (step->kind)
    {
    case SLW_STEP_RETIRE:
    case SLW_STEP_DISPLACE:
      /* Where something new has taken its place, it stays held and is disposed of. */
      return is_gone (steps->holding, held.text)
             || move_in (steps->holding, held.text, cursor, step->path) || errno == EEXIST
             || errno == ENOTDIR;
    case SLW_STEP_PRUNE:
      return make_folder (cursor, step->path) || errno == ENOTDIR;
    case SLW_STEP_MAKE_FOLDER:
      prune (cursor, step->path);
      return TRUE;
    case SLW_STEP_SET_EXECUTABLE:
    case SLW_STEP_CLEAR_EXECUTABLE:
      return set_executable (cursor, step->path, step->kind != SLW_STEP_SET_EXECUTABLE);
    case SLW_STEP_PLACE:
    default:
      return take_back (steps, cursor, step);
    }
}

gboolean
slw_steps_forward (const SlwSteps *steps, gboolean clearing, GError **error)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (steps->dir->root);

  for (guint i = 0; i < steps->journal->steps->len; i++)
    {
      const SlwStep *step = slw_journal_step (steps->journal, i);

      if (slw_step_clears_way (step) != clearing)
        continue;
      if (!step_forward (steps, &cursor, i))
        return slw_fail_errno (error, _("Could not replace “%s”"), step->path);
      slw_progress_adjust (steps->progress, 1, 0);
    }

  return TRUE;
}

gboolean
slw_steps_back (const SlwSteps *steps, gboolean clearing, GError **error)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (steps->dir->root);

  for (guint i = steps->journal->steps->len; i-- > 0;)
    {
      const SlwStep *step = slw_journal_step (steps->journal, i);

      if (slw_step_clears_way (step) == clearing && !step_back (steps, &cursor, i))
        return slw_fail_errno (error, _("Could not put “%s” back"), step->path);
    }

  return TRUE;
}

static SlwWalk
look_for_file (const char *path, int parent, int type, gpointer found)
{
  *(gboolean *) found = type != DT_DIR;
  return type != DT_DIR ? SLW_WALK_STOP : SLW_WALK_CONTINUE;
}

static gboolean
may_delete (const SlwSteps *steps, const SlwStep *step, const char *held, const struct stat *info)
{
  g_auto (SlwFd) folder = -1;
  gboolean has_file = FALSE;

  if (!S_ISDIR (info->st_mode))
    return step->kind == SLW_STEP_RETIRE && slw_record_matches (&step->record, info);

  folder = slw_folder_open (steps->holding, held, FALSE);
  return folder >= 0 && slw_folder_walk (folder, look_for_file, &has_file, NULL) && !has_file;
}

static int
make_set_aside_folder (const SlwInstallDir *dir, char **path)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *date = g_date_time_format (now, "%F-%H%M%S");
  g_autofree char *name = g_strconcat (SLW_SET_ASIDE_PREFIX, date, NULL);

  for (guint n = 2; mkdirat (dir->root, name, 0777) < 0; n++)
    {
      if (errno != EEXIST)
        return -1;
      g_free (name);
      name = g_strdup_printf (SLW_SET_ASIDE_PREFIX "%s-%u", date, n);
    }

  *path = g_build_filename (dir->path, name, NULL);
  return slw_folder_open (dir->root, name, FALSE);
}

typedef struct
{
  const SlwSteps *steps;
  guint8 *spared; /* by step */
} Disposal;

static gboolean
delete_held (gsize number, guint worker, gpointer data, GError **error)
{
  Disposal *disposal = data;
  const SlwSteps *steps = disposal->steps;
  const SlwStep *step = slw_journal_step (steps->journal, number);
  HeldName held = name_held (steps, number);
  struct stat info;

  if (step->kind != SLW_STEP_RETIRE && step->kind != SLW_STEP_DISPLACE)
    return TRUE;

  slw_progress_adjust (steps->progress, 1, 0);
  if (fstatat (steps->holding, held.text, &info, AT_SYMLINK_NOFOLLOW) == 0)
    disposal->spared[number] = !may_delete (steps, step, held.text, &info)
                               || (unlinkat (steps->holding, held.text, 0) < 0
                                   && !slw_folder_remove (steps->holding, held.text));
  return TRUE;
}

gboolean
slw_steps_dispose (const SlwSteps *steps, GPtrArray *set_aside, char **folder, GError **error)
{
  guint n_steps = steps->journal->steps->len;
  g_autofree guint8 *spared = g_new0 (guint8, n_steps);
  Disposal disposal = { steps, spared };
  g_auto (SlwFd) aside = -1;
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (-1);

  /* Freeing blocks waits for the drive, so more workers than cores still help. */
  slw_parallel_for (n_steps, DELETIONS_PER_BATCH, SLW_MAX_WORKERS, delete_held, &disposal, NULL,
                    NULL);

  /* Backwards, so that a folder is set aside before a file that was taken out of it. */
  for (guint i = n_steps; i-- > 0;)
    {
      const SlwStep *step = slw_journal_step (steps->journal, i);

      if (!spared[i])
        continue;

      if (aside < 0)
        cursor.root = aside = make_set_aside_folder (steps->dir, folder);
      if (aside < 0 || !move_in (steps->holding, name_held (steps, i).text, &cursor, step->path))
        return slw_fail_errno (error, _("Could not set “%s” aside"), step->path);
      g_ptr_array_add (set_aside, g_strdup (step->path));
    }

  return TRUE;
}
