#include "publish/plain/plain.h"

#include "core/error.h"
#include "core/folder.h"
#include "core/path.h"
#include "core/typed.h"
#include "publish/plain/copy.h"
#include "publish/store.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const SlwPlainOptions *options;
  const SlwPlainFormat *format;
  SlwBuild *build;
  SlwStore *store;
  char *path;           /* of the manifest, in the site */
  char *feed_platform;  /* as the name of the game's feed gives it, or NULL */
  SlwRelease *previous; /* or NULL */
  SlwPlainDraft draft;
} Publisher;

static void
publisher_clear (Publisher *publisher)
{
  g_clear_pointer (&publisher->store, slw_store_free);
  g_free (publisher->path);
  g_free (publisher->feed_platform);
  g_clear_pointer (&publisher->previous, slw_release_unref);
  g_clear_pointer (&publisher->draft.own, g_bytes_unref);
  g_array_unref (publisher->draft.files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Publisher, publisher_clear)

static void
file_clear (gpointer file)
{
  g_free (((SlwPlainFile *) file)->place);
}

void
slw_plain_result_free (SlwPlainResult *result)
{
  g_free (result->manifest_path);
  g_free (result);
}

static gboolean
lock_site (Publisher *publisher, GError **error)
{
  publisher->store = slw_store_open (publisher->options->site, TRUE, error);
  return publisher->store && slw_store_lock (publisher->store, error);
}

/* Returns NULL with no error where there is no file. */
static SlwRelease *
read_previous (const Publisher *publisher, const char *path, GError **error)
{
  g_autoptr (GBytes) manifest =
      slw_folder_read (publisher->store->root, path, SLW_MAX_MANIFEST_SIZE);
  SlwPlainContext context = publisher->draft.context;

  if (!manifest)
    {
      if (errno != ENOENT)
        slw_fail_errno (error, _("Could not read “%s”"), path);
      return NULL;
    }

  context.name = slw_path_name (path);
  g_autoptr (SlwRelease) release = slw_plain_read (manifest, &context, error);
  if (release && slw_plain_format_detect (manifest, NULL) != publisher->format)
    {
      slw_fail (error, SLW_ERROR_SITE, _("It is a manifest of another format."));
      return NULL;
    }
  return g_steal_pointer (&release);
}

/* The file that players ask for, or NULL. A local feed may be a folder, even one with a dot in its
 * name that is yet to be made. */
static char *
dup_feed_name (const char *feed)
{
  g_autofree char *path = feed ? g_filename_from_uri (feed, NULL, NULL) : NULL;

  if (!feed
      || (path && !g_file_test (path, G_FILE_TEST_IS_REGULAR)
          && !g_regex_match_simple ("\\.(txt|json|xml)$", path, G_REGEX_CASELESS, 0)))
    return NULL;
  return slw_typed_dup_file_name (feed);
}

/* Chooses the manifest's path: that of the one to replace, else the format's usual one. */
static gboolean
find_manifest (Publisher *publisher, GError **error)
{
  g_autofree char *feed_name = dup_feed_name (publisher->draft.feed);
  g_autoptr (GError) cause = NULL;

  publisher->feed_platform = slw_plain_format_dup_platform (publisher->format, feed_name);
  if (!publisher->draft.context.platform)
    publisher->draft.context.platform = publisher->feed_platform;

  g_auto (GStrv) paths =
      slw_plain_format_dup_paths (publisher->format, publisher->draft.context.platform, feed_name);
  if (!paths[0])
    return slw_fail (error, SLW_ERROR_USAGE,
                     _("This format needs --platform, or Platform in the game file."));

  for (guint i = 0; paths[i] && !publisher->path; i++)
    {
      g_autoptr (GError) failure = NULL;

      publisher->previous = read_previous (publisher, paths[i], &failure);
      if (publisher->previous)
        publisher->path = g_strdup (paths[i]);
      else if (failure && !cause)
        slw_fail (&cause, SLW_ERROR_SITE, _("The site’s “%s” cannot be replaced. %s"), paths[i],
                  failure->message);
    }
  if (!publisher->path && cause)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  if (!publisher->path)
    publisher->path = g_strdup (paths[0]);
  publisher->draft.context.name = slw_path_name (publisher->path);
  publisher->draft.previous = publisher->previous ? publisher->previous->manifest : NULL;
  return TRUE;
}

/* In-game clients compute one kind of digest, so a site that lists SHA-1 goes on doing so. */
static SlwDigestKind
choose_digest_kind (const SlwRelease *previous)
{
  if (previous && previous->pieces->len > 0
      && slw_digest_is_checkable (&slw_release_piece (previous, 0)->digest))
    return slw_release_piece (previous, 0)->digest.kind;
  return SLW_DIGEST_MD5;
}

static void
remark_count (SlwBuild *build, guint count, char *sentence)
{
  if (count > 0)
    g_ptr_array_add (build->remarks, sentence);
  else
    g_free (sentence);
}

static gboolean
add_file (Publisher *publisher, const SlwBuildFile *entry, GError **error)
{
  SlwPlainFile file = {
    entry->path, entry->size, { .kind = choose_digest_kind (publisher->previous) }, NULL
  };
  struct stat info;

  if (entry->type == SLW_FILE_LINK)
    {
      if (fstatat (publisher->build->root, entry->path, &info, 0) < 0 || !S_ISREG (info.st_mode))
        return slw_fail (
            error, SLW_ERROR_BUILD,
            _("Plain feeds cannot carry links, and “%s” leads to no file that could be copied in its place. Remove it, or exclude it."),
            entry->path);
      file.size = info.st_size;
    }
  g_array_append_val (publisher->draft.files, file);
  return TRUE;
}

static gboolean
list_files (Publisher *publisher, GError **error)
{
  SlwBuild *build = publisher->build;
  guint n_metas = 0;
  guint n_folders = 0;
  guint n_links = 0;

  for (guint i = 0; i < build->files->len; i++)
    {
      const SlwBuildFile *entry = &g_array_index (build->files, SlwBuildFile, i);

      if (entry->type == SLW_FILE_FOLDER)
        n_folders++;
      else if (g_str_has_suffix (entry->path, ".meta"))
        n_metas++;
      else if (g_ascii_strcasecmp (entry->path, publisher->draft.context.name) == 0)
        {
          g_clear_pointer (&publisher->draft.own, g_bytes_unref);
          publisher->draft.own = slw_folder_read (build->root, entry->path, SLW_MAX_MANIFEST_SIZE);
          if (!publisher->draft.own)
            return slw_fail_errno (error, _("Could not read “%s”"), entry->path);
        }
      else if (!add_file (publisher, entry, error))
        return FALSE;
      else
        n_links += entry->type == SLW_FILE_LINK;
    }

  remark_count (build, n_metas,
                g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "Left out %'u .meta file.",
                                              "Left out %'u .meta files.", n_metas),
                                 n_metas));
  remark_count (
      build, n_folders,
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE,
                                    "Left out %'u empty folder, which a plain feed cannot carry.",
                                    "Left out %'u empty folders, which a plain feed cannot carry.",
                                    n_folders),
                       n_folders));
  remark_count (
      build, n_links,
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "Published %'u link as a copy of its file.",
                                    "Published %'u links as copies of their files.", n_links),
                       n_links));
  return TRUE;
}

static SlwPlainResult *
compare_with_previous (const Publisher *publisher, const gboolean *copied)
{
  g_autoptr (GHashTable) held = g_hash_table_new (slw_digest_hash, slw_digest_equal);
  const SlwRelease *previous = publisher->previous;
  GArray *files = publisher->draft.files;
  SlwPlainResult *result = g_new0 (SlwPlainResult, 1);

  result->manifest_path = g_build_filename (publisher->options->site, publisher->path, NULL);
  result->files = files->len;
  for (guint i = 0; previous && i < previous->pieces->len; i++)
    g_hash_table_add (held, &slw_release_piece (previous, i)->digest);

  for (guint i = 0; i < files->len; i++)
    {
      SlwPlainFile *file = &g_array_index (files, SlwPlainFile, i);
      guint32 number = previous ? slw_release_find (previous, file->path) : SLW_NONE;
      const SlwDigest *old =
          number != SLW_NONE ? &slw_release_piece (previous, number)->digest : NULL;

      if (old
          && (slw_digest_is_checkable (old) ? slw_digest_equal (old, &file->digest) : !copied[i]))
        continue;
      result->files_changed++;
      if (g_hash_table_add (held, &file->digest))
        result->download_bytes += file->size;
    }
  return result;
}

static gboolean
moves_files (const GArray *files)
{
  return files->len > 0 && g_array_index (files, SlwPlainFile, 0).place;
}

static SlwPlainResult *
write_site (Publisher *publisher, GBytes *manifest, SlwProgress *progress,
            GCancellable *cancellable, GError **error)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (publisher->store->root);
  g_autofree gboolean *copied = g_new0 (gboolean, publisher->draft.files->len);
  int folder = slw_cursor_parent (&cursor, publisher->path, TRUE);

  if (folder < 0)
    {
      slw_fail_errno (error, _("Could not write “%s”"), publisher->path);
      return NULL;
    }
  if (!slw_plain_copy_files (publisher->build->root, folder, publisher->draft.files, copied,
                             publisher->build->remarks, progress, cancellable, error)
      || !slw_folder_replace (folder, publisher->draft.context.name, manifest, error))
    return NULL;
  return compare_with_previous (publisher, copied);
}

SlwPlainResult *
slw_publish_plain (SlwBuild *build, const SlwPlainOptions *options, SlwProgress *progress,
                   GCancellable *cancellable, GError **error)
{
  const SlwGame *game = options->game;
  g_auto (Publisher) publisher = {
    .options = options,
    .format = slw_plain_format_find (options->format, error),
    .build = build,
    .draft = {
      .context.platform = options->platform || !game ? options->platform : game->platform,
      .context.game_version = game ? game->game_version : NULL,
      .files = g_array_new (FALSE, FALSE, sizeof (SlwPlainFile)),
      .version = options->version,
      .notes = options->notes,
      .feed = game ? game->feed : NULL,
      .remarks = build->remarks,
    },
  };

  g_array_set_clear_func (publisher.draft.files, file_clear);
  if (!publisher.format || !lock_site (&publisher, error) || !find_manifest (&publisher, error)
      || !list_files (&publisher, error)
      || !slw_plain_hash_files (build->root, publisher.draft.files, progress, cancellable, error))
    return NULL;

  if (game && game->public_keys[0])
    g_ptr_array_add (
        build->remarks,
        g_strdup (
            _("The game file has PublicKeys, so its launcher will refuse this unsigned feed.")));

  g_autoptr (GBytes) manifest = slw_plain_write (publisher.format, &publisher.draft, error);
  if (!manifest || (moves_files (publisher.draft.files) && !slw_build_check_apart (build, error)))
    return NULL;
  return write_site (&publisher, manifest, progress, cancellable, error);
}
