#include "install/resolve.h"

#include "core/error.h"
#include "core/folder.h"
#include "core/path.h"
#include "core/typed.h"
#include "feed/native/feed.h"
#include "feed/plain/plain.h"
#include "install/installed.h"
#include "site/platform.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>

typedef struct
{
  const char *dir;
  SlwInstalled *installed; /* or NULL */
  char *bundled_dir;       /* where the shipped files lie, or NULL */
  SlwRelease *bundled;     /* NULL if they have no manifest, and so all count */
  GHashTable *assets;      /* see slw_plain_assets_new() */
} Resolver;

static void
resolver_clear (Resolver *resolver)
{
  g_clear_pointer (&resolver->installed, slw_installed_free);
  g_free (resolver->bundled_dir);
  g_clear_pointer (&resolver->bundled, slw_release_unref);
  g_hash_table_unref (resolver->assets);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Resolver, resolver_clear)

static gboolean
open_installed (Resolver *resolver, SlwGame *game, GError **error)
{
  g_autoptr (GError) cause = NULL;

  resolver->installed = slw_installed_open (game, resolver->dir, FALSE, &cause);
  if (resolver->installed && slw_game_outdates (game, resolver->installed->release))
    g_clear_pointer (&resolver->installed, slw_installed_free);

  if (!cause || (game->bundled && g_error_matches (cause, SLW_ERROR, SLW_ERROR_NOT_INSTALLED)))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
read_bundled_manifest (Resolver *resolver, const SlwGame *game, int root, const char *path)
{
  g_autoptr (GBytes) manifest = slw_folder_read (root, path, SLW_MAX_MANIFEST_SIZE);
  SlwPlainContext context = { slw_path_name (path), game->platform, game->game_version };
  g_autoptr (SlwRelease) release = manifest ? slw_plain_read (manifest, &context, NULL) : NULL;

  /* An overlay says nothing about what the shipped game holds. */
  if (!release || release->game_version)
    return FALSE;

  g_autofree char *folder = g_path_get_dirname (path);
  resolver->bundled_dir = g_canonicalize_filename (folder, game->bundled);
  resolver->bundled = g_steal_pointer (&release);
  return TRUE;
}

static void
open_bundled (Resolver *resolver, const SlwGame *game)
{
  g_auto (SlwFd) root =
      game->bundled ? open (game->bundled, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;

  if (root < 0)
    return;

  /* A native site holds packs, and no file that a game could load. */
  g_autoptr (GBytes) feed = slw_folder_read (root, SLW_FEED_NAME, SLW_MAX_MANIFEST_SIZE);
  if (feed && slw_feed_is_native (feed))
    return;

  g_autofree char *name = slw_typed_dup_file_name (game->feed);
  g_autofree char *platform = slw_site_dup_platform (game, game->bundled, NULL);
  g_auto (GStrv) paths = slw_plain_dup_usual_paths (platform);
  if (name && read_bundled_manifest (resolver, game, root, name))
    return;
  for (GStrv path = paths; *path; path++)
    if (read_bundled_manifest (resolver, game, root, *path))
      return;
  resolver->bundled_dir = g_strdup (game->bundled);
}

static gboolean
is_installed (const SlwInstalled *installed, const char *path)
{
  guint32 number = installed ? slw_release_find (installed->release, path) : SLW_NONE;

  return number != SLW_NONE
         && slw_release_file (installed->release, number)->type != SLW_FILE_FOLDER
         && slw_rules_wants (installed->rules, (const char *const *) installed->components, path);
}

/* A plain feed may keep a file under another name than its path, such as its digest. */
static char *
dup_bundled_name (const SlwRelease *bundled, const char *path)
{
  guint32 number = slw_release_find (bundled, path);

  for (guint i = 0; number != SLW_NONE && i < bundled->sources->len; i++)
    {
      const SlwSource *source = slw_release_source (bundled, i);

      if (source->yields[0].piece == slw_release_file (bundled, number)->first_piece)
        return g_uri_unescape_string (source->address, NULL);
    }
  return NULL;
}

static char *
locate (const Resolver *resolver, const char *path)
{
  if (is_installed (resolver->installed, path))
    return g_build_filename (resolver->dir, path, NULL);
  if (!resolver->bundled_dir || !slw_path_check (path, NULL))
    return NULL;

  g_autofree char *name =
      resolver->bundled ? dup_bundled_name (resolver->bundled, path) : g_strdup (path);
  g_autofree char *shipped = name ? g_build_filename (resolver->bundled_dir, name, NULL) : NULL;
  return shipped && g_file_test (shipped, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&shipped)
                                                                  : NULL;
}

/* The file that holds @name, or "". A name that is no asset is taken as a file's. */
static const char *
get_file (const Resolver *resolver, const char *name)
{
  GStrv row = g_hash_table_lookup (resolver->assets, name);

  return row ? row[1] : name;
}

typedef struct
{
  const char *name;
  gboolean expanded;
} Visit;

/* The files of @name's dependencies, deepest first, and then its own. They are borrowed. The stack
 * is explicit because a chain may be as long as the manifest. */
static GPtrArray *
list_files (const Resolver *resolver, const char *name)
{
  g_autoptr (GHashTable) seen_assets = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) seen_files = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (Visit));
  GPtrArray *files = g_ptr_array_new ();
  const char *own_file = get_file (resolver, name);

  g_hash_table_add (seen_files, (char *) own_file);
  g_array_append_vals (stack, &(Visit){ name, FALSE }, 1);
  while (stack->len > 0)
    {
      Visit visit = g_array_index (stack, Visit, stack->len - 1);
      GStrv row = g_hash_table_lookup (resolver->assets, visit.name);
      char *file = (char *) get_file (resolver, visit.name);

      g_array_set_size (stack, stack->len - 1);
      if (visit.expanded && file[0] != '\0' && g_hash_table_add (seen_files, file))
        g_ptr_array_add (files, file);
      if (visit.expanded || !g_hash_table_add (seen_assets, (char *) visit.name))
        continue;

      g_array_append_vals (stack, &(Visit){ visit.name, TRUE }, 1);
      for (guint i = row ? g_strv_length (row) : 0; i-- > 2;)
        g_array_append_vals (stack, &(Visit){ row[i], FALSE }, 1);
    }

  if (own_file[0] != '\0' || !g_hash_table_contains (resolver->assets, name))
    g_ptr_array_add (files, (char *) own_file);
  return files;
}

GStrv
slw_resolve (SlwGame *game, const char *dir, const char *name, GCancellable *cancellable,
             GError **error)
{
  g_auto (Resolver) resolver = { .dir = dir, .assets = slw_plain_assets_new () };
  g_autofree char *wanted = slw_typed_path (g_strdup (name));
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  if (!open_installed (&resolver, game, error))
    return NULL;
  open_bundled (&resolver, game);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  /* The installed release's rows replace the bundled ones. */
  if (resolver.bundled)
    slw_plain_list_assets (resolver.bundled, resolver.assets);
  if (resolver.installed)
    slw_plain_list_assets (resolver.installed->release, resolver.assets);

  g_autoptr (GPtrArray) files = list_files (&resolver, wanted);
  for (guint i = 0; i < files->len; i++)
    {
      const char *file = files->pdata[i];
      g_autofree char *path = locate (&resolver, file);

      if (!path && g_str_equal (file, wanted))
        slw_fail (error, SLW_ERROR_UNKNOWN_ASSET, _("The game has no asset or file “%s”."), name);
      else if (!path)
        slw_fail (error, SLW_ERROR_UNKNOWN_ASSET,
                  _("“%s” needs “%s”, which is neither installed nor bundled."), name, file);
      if (!path)
        return NULL;
      g_strv_builder_add (paths, path);
    }
  return g_strv_builder_end (paths);
}
