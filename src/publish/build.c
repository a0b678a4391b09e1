#include "publish/build.h"

#include "core/error.h"
#include "core/folder.h"
#include "core/parallel.h"
#include "core/path.h"
#include "feed/native/key.h"

#include <dirent.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>

/* Enough to find a key that was pasted into a script or a settings file. */
#define HEAD_SIZE 8192
#define MAX_LEFT_OUT_REMARKS 20

typedef struct
{
  SlwBuild *build;
  const SlwGame *game;
  struct stat site;    /* zero if there is none yet */
  GHashTable *parents; /* the folders that are not empty */
  guint n_excluded;
  GError *error;

  SlwCursor cursors[SLW_MAX_WORKERS];
  guint n_marked; /* atomic */
} Listing;

static SlwBuildFile *
get_file (const SlwBuild *build, guint number)
{
  return &g_array_index (build->files, SlwBuildFile, number);
}

static void
file_clear (gpointer data)
{
  SlwBuildFile *file = data;

  g_free (file->path);
  g_free (file->target);
  g_strfreev (file->keys);
}

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return strcmp (((const SlwBuildFile *) a)->path, ((const SlwBuildFile *) b)->path);
}

static gboolean
is_never_shipped (const char *name, int type)
{
  static const char *const version_control[] = { ".git", ".hg",      ".svn", ".bzr",
                                                 ".jj",  ".plastic", "CVS",  NULL };

  /* In a submodule or a worktree, .git is a file. */
  if (type != DT_DIR)
    return g_str_equal (name, ".git");

  return g_strv_contains (version_control, name) || g_str_has_suffix (name, "_DoNotShip")
         || g_str_has_suffix (name, "_ButDontShipItWithYourGame");
}

/* By identity, because a link may give one folder two paths. */
static gboolean
is_site (const Listing *listing, int parent, const char *name)
{
  struct stat info;

  return listing->site.st_ino != 0 && fstatat (parent, name, &info, AT_SYMLINK_NOFOLLOW) == 0
         && info.st_dev == listing->site.st_dev && info.st_ino == listing->site.st_ino;
}

static gboolean
leave_out (Listing *listing, const char *path, int parent, int type)
{
  GPtrArray *remarks = listing->build->remarks;
  const char *name = slw_path_name (path);

  if (listing->game != NULL && slw_globs_match (listing->game->exclude, path))
    {
      listing->n_excluded++;
      return TRUE;
    }
  if (!is_never_shipped (name, type) && !(type == DT_DIR && is_site (listing, parent, name)))
    return FALSE;

  if (remarks->len < MAX_LEFT_OUT_REMARKS)
    g_ptr_array_add (remarks,
                     g_strdup_printf (_("Left out “%s”, which is not for players."), path));
  return TRUE;
}

static gboolean
add_entry (Listing *listing, const char *path, int type, GError **error)
{
  SlwBuildFile file = { .type = SLW_FILE_REGULAR };
  const char *name = slw_path_name (path);

  if (!slw_path_check (path, error))
    return FALSE;
  if (type != DT_REG && type != DT_DIR && type != DT_LNK)
    return slw_fail (error, SLW_ERROR_BUILD, _("“%s” is not a file, a folder or a link"), path);

  if (type != DT_REG)
    file.type = type == DT_DIR ? SLW_FILE_FOLDER : SLW_FILE_LINK;
  file.path = g_strdup (path);
  g_array_append_val (listing->build->files, file);
  if (name != path)
    g_hash_table_add (listing->parents, g_strndup (path, name - path - 1));
  return TRUE;
}

static SlwWalk
visit (const char *path, int parent, int type, gpointer data)
{
  Listing *listing = data;

  if (leave_out (listing, path, parent, type))
    return SLW_WALK_SKIP;
  return add_entry (listing, path, type, &listing->error) ? SLW_WALK_CONTINUE : SLW_WALK_STOP;
}

static gboolean
list_files (Listing *listing, GError **error)
{
  GArray *files = listing->build->files;
  g_autoptr (GHashTable) parents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  listing->parents = parents;
  if (!slw_folder_walk (listing->build->root, visit, listing, error))
    return FALSE;
  if (listing->error != NULL)
    {
      g_propagate_error (error, listing->error);
      return FALSE;
    }

  for (guint i = files->len; i-- > 0;)
    if (get_file (listing->build, i)->type == SLW_FILE_FOLDER
        && g_hash_table_contains (parents, get_file (listing->build, i)->path))
      g_array_remove_index_fast (files, i);
  g_array_sort (files, compare_files);

  if (files->len > SLW_MAX_FILES)
    return slw_fail (error, SLW_ERROR_TOO_LARGE,
                     _("The build has more files than the limit of %'u"), SLW_MAX_FILES);
  return TRUE;
}

static GStrv
find_secret_keys (const guint8 *head, gsize size)
{
  g_autoptr (GPtrArray) keys = slw_key_find_in_text (head, size);
  GStrv public_keys = keys->len > 0 ? g_new0 (char *, keys->len + 1) : NULL;

  for (guint i = 0; i < keys->len; i++)
    public_keys[i] = slw_key_dup_public (keys->pdata[i]);
  return public_keys;
}

gboolean
slw_build_check_key (const SlwBuild *build, const char *public_key, GError **error)
{
  for (guint i = 0; i < build->files->len; i++)
    {
      const SlwBuildFile *file = get_file (build, i);

      if (file->keys != NULL
          && (public_key == NULL || g_strv_contains ((const char *const *) file->keys, public_key)))
        return slw_fail (error, SLW_ERROR_BUILD,
                         _("The build’s file “%s” holds the secret key. Move it out of the build."),
                         file->path);
    }
  return TRUE;
}

/* A game may ship keys of its own, so with PublicKeys to compare with, only those are refused. */
static gboolean
check_keys (const SlwBuild *build, const SlwGame *game, GError **error)
{
  if (game == NULL || game->public_keys[0] == NULL)
    return slw_build_check_key (build, NULL, error);

  for (guint i = 0; game->public_keys[i] != NULL; i++)
    if (!slw_build_check_key (build, game->public_keys[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
inspect_content (Listing *listing, SlwBuildFile *file, SlwCursor *cursor, GError **error)
{
  g_auto (SlwFd) fd = slw_cursor_open (cursor, file->path, O_RDONLY, 0);
  guint8 head[HEAD_SIZE];
  gssize size = -1;
  struct stat info;

  if (fd >= 0 && fstat (fd, &info) == 0)
    size = slw_fd_read_at (fd, head, MIN (info.st_size, HEAD_SIZE), 0);
  if (size < 0)
    return slw_fail_errno (error, _("Could not read “%s”"), file->path);

  file->keys = find_secret_keys (head, size);
  file->size = info.st_size;
  if ((info.st_mode & S_IXUSR) != 0)
    file->type = SLW_FILE_EXECUTABLE;
  else if (slw_head_is_program (head, size))
    {
      file->type = SLW_FILE_EXECUTABLE;
      g_atomic_int_inc (&listing->n_marked);
    }
  return TRUE;
}

static gboolean
inspect (gsize item, guint worker, gpointer data, GError **error)
{
  Listing *listing = data;
  SlwBuildFile *file = get_file (listing->build, item);

  if (file->type == SLW_FILE_FOLDER)
    return TRUE;
  if (file->type == SLW_FILE_REGULAR)
    return inspect_content (listing, file, &listing->cursors[worker], error);

  file->target = slw_cursor_read_link (&listing->cursors[worker], file->path);
  if (file->target == NULL)
    return slw_fail_errno (error, _("Could not read “%s”"), file->path);
  return slw_path_check_link (file->path, file->target, error);
}

static gboolean
inspect_files (Listing *listing, GCancellable *cancellable, GError **error)
{
  gboolean done;

  for (guint i = 0; i < SLW_MAX_WORKERS; i++)
    listing->cursors[i] = SLW_CURSOR_INIT (listing->build->root);
  done = slw_parallel_for (listing->build->files->len, 256, slw_n_workers (), inspect, listing,
                           cancellable, error);
  for (guint i = 0; i < SLW_MAX_WORKERS; i++)
    slw_cursor_clear (&listing->cursors[i]);
  return done;
}

/* The listed file that @path leads to, through any links. */
static SlwBuildFile *
resolve (const SlwBuild *build, const char *path)
{
  g_autofree char *joined = g_build_filename (build->dir, path, NULL);
  g_autofree char *root = realpath (build->dir, NULL);
  g_autofree char *real = realpath (joined, NULL);
  SlwBuildFile wanted = { 0 };
  guint number;

  if (root == NULL || !slw_path_is_below (real, root))
    return NULL;

  wanted.path = real + strlen (root) + 1;
  if (!g_array_binary_search (build->files, &wanted, compare_files, &number))
    return NULL;
  return get_file (build, number);
}

gboolean
slw_build_check_program (SlwBuild *build, const SlwRules *rules, GError **error)
{
  g_autofree char *program = slw_rules_dup_program (rules);
  SlwBuildFile *file = program != NULL ? resolve (build, program) : NULL;

  if (program == NULL)
    return TRUE;
  if (file == NULL || file->type == SLW_FILE_FOLDER)
    return slw_fail (
        error, SLW_ERROR_BUILD,
        _("The build has no file “%s”, which the game file’s Exec names. In Exec, write “/” between folders, and put quotes around a path with spaces."),
        program);

  if (file->type == SLW_FILE_REGULAR)
    g_ptr_array_add (
        build->remarks,
        g_strdup_printf (_("Marked “%s” as executable, because Exec names it."), program));
  file->type = SLW_FILE_EXECUTABLE;
  return TRUE;
}

static gboolean
has_a_file (const SlwBuild *build)
{
  for (guint i = 0; i < build->files->len; i++)
    if (get_file (build, i)->type != SLW_FILE_FOLDER)
      return TRUE;
  return FALSE;
}

static void
add_counted_remarks (const Listing *listing)
{
  GPtrArray *remarks = listing->build->remarks;

  if (listing->n_excluded > 0)
    g_ptr_array_add (
        remarks,
        g_strdup_printf (g_dngettext (GETTEXT_PACKAGE,
                                      "Left out %'u file or folder that Exclude matches.",
                                      "Left out %'u files and folders that Exclude matches.",
                                      listing->n_excluded),
                         listing->n_excluded));
  if (listing->n_marked > 0)
    g_ptr_array_add (
        remarks,
        g_strdup_printf (
            g_dngettext (GETTEXT_PACKAGE, "Marked %'u ELF file or script as executable.",
                         "Marked %'u ELF files and scripts as executable.", listing->n_marked),
            listing->n_marked));
}

SlwBuild *
slw_build_open (const char *dir, const char *site, const SlwGame *game, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (SlwBuild) build = g_new0 (SlwBuild, 1);
  Listing listing = { .build = build, .game = game };

  build->dir = g_strdup (dir);
  build->files = g_array_new (FALSE, TRUE, sizeof (SlwBuildFile));
  g_array_set_clear_func (build->files, file_clear);
  build->remarks = g_ptr_array_new_with_free_func (g_free);
  build->root = open (dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (build->root < 0)
    {
      slw_fail (error, SLW_ERROR_BUILD, _("Could not open the build folder “%s”: %s"), dir,
                g_strerror (errno));
      return NULL;
    }

  if (site != NULL && stat (site, &listing.site) == 0)
    build->is_site = is_site (&listing, build->root, ".");
  if (!list_files (&listing, error))
    return NULL;
  if (!has_a_file (build))
    {
      slw_fail (error, SLW_ERROR_BUILD, _("The build folder “%s” has no files to publish"), dir);
      return NULL;
    }
  if (!inspect_files (&listing, cancellable, error) || !check_keys (build, game, error)
      || (game != NULL && !slw_build_check_program (build, game->rules, error)))
    return NULL;

  add_counted_remarks (&listing);
  return g_steal_pointer (&build);
}

gboolean
slw_build_check_apart (const SlwBuild *build, GError **error)
{
  return !build->is_site
         || slw_fail (error, SLW_ERROR_USAGE, _("The site must be outside the build folder."));
}

void
slw_build_free (SlwBuild *build)
{
  g_free (build->dir);
  slw_fd_clear (&build->root);
  g_array_unref (build->files);
  g_ptr_array_unref (build->remarks);
  g_free (build);
}
