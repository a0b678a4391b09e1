#include "publish/publish.h"

#include "core/error.h"
#include "feed/native/index.h"
#include "feed/native/key.h"
#include "publish/channels.h"
#include "publish/layout.h"
#include "publish/notes.h"
#include "publish/patch.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  SlwEdit *edit;
  const SlwPublishOptions *options;
  SlwTrack *track;
  SlwDraft *draft;
  GPtrArray *remarks;
  GArray *downloads;
} Publication;

static gboolean
check_options (const SlwFeed *feed, const SlwPublishOptions *options, GError **error)
{
  if (!slw_check_version (options->version, error)
      || !slw_check_track_name (options->channel, error)
      || !slw_check_track_name (options->platform, error))
    return FALSE;

  for (guint i = 0; i < feed->tracks->len; i++)
    {
      const SlwTrack *track = feed->tracks->pdata[i];

      if (g_str_equal (track->platform, options->platform)
          && slw_track_find_version (track, options->version))
        return slw_fail (
            error, SLW_ERROR_SITE,
            _("The channel %s already has a version %s for %s. Choose another version, or promote that one."),
            track->channel, options->version, track->platform);
    }
  return TRUE;
}

/* While the key is being changed, the game file lists only one of those that sign. */
static gboolean
check_signing_keys (const SlwBuild *build, const GPtrArray *keys, GError **error)
{
  for (guint i = 0; i < keys->len; i++)
    {
      g_autofree char *public_key = slw_key_dup_public (keys->pdata[i]);

      if (!slw_build_check_key (build, public_key, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_same_release (gconstpointer a, gconstpointer b)
{
  return slw_digest_equal (&((const SlwFeedRelease *) a)->index.digest,
                           &((const SlwFeedRelease *) b)->index.digest);
}

static void
add_once (GPtrArray *releases, SlwFeedRelease *release)
{
  if (release != NULL
      && !g_ptr_array_find_with_equal_func (releases, release, is_same_release, NULL))
    g_ptr_array_add (releases, release);
}

static void
add_newest (GPtrArray *releases, const SlwTrack *track, guint count)
{
  for (guint i = 0; i < MIN (track->releases->len, count); i++)
    add_once (releases, track->releases->pdata[i]);
}

/* The releases that players are likely to have, the likeliest first. Other channels count, because
 * their players switch, and because the new release may be promoted to them. */
static GPtrArray *
list_bases (const Publication *publication, guint count)
{
  const GPtrArray *tracks = publication->edit->feed->tracks;
  GPtrArray *bases = g_ptr_array_new ();

  if (count == 0)
    return bases;

  add_once (bases, slw_track_get_current (publication->track));
  add_newest (bases, publication->track, count);
  for (guint i = 0; i < tracks->len; i++)
    if (g_str_equal (((const SlwTrack *) tracks->pdata[i])->platform, publication->track->platform))
      add_once (bases, slw_track_get_current (tracks->pdata[i]));
  return bases;
}

/* Takes frames from every release of the site, and notes from the one that this follows. */
static gboolean
inherit (Publication *publication, SlwLayout *layout, GError **error)
{
  const SlwEdit *edit = publication->edit;
  g_autoptr (GPtrArray) earlier = list_bases (publication, 1);
  gboolean follows = earlier->len > 0;
  gboolean repack = publication->options->repack;
  gboolean whole = TRUE;

  if (!follows)
    slw_notes_add (publication->draft->release, publication->options->notes, NULL);
  for (guint i = 0; i < edit->feed->tracks->len; i++)
    add_newest (earlier, edit->feed->tracks->pdata[i], G_MAXUINT);

  for (guint i = 0; i < earlier->len; i++)
    {
      const SlwFeedRelease *entry = earlier->pdata[i];
      g_autoptr (SlwRelease) old =
          slw_store_read_release (edit->store, &entry->index.digest, repack ? NULL : error);

      if ((old == NULL && !repack)
          || g_cancellable_set_error_if_cancelled (publication->draft->cancellable, error))
        return FALSE;
      if (old == NULL)
        g_ptr_array_add (
            publication->remarks,
            g_strdup_printf (
                _("The index of version %s is missing or damaged. Fetch it again, or prune that release."),
                entry->version));
      if (i == 0 && follows)
        slw_notes_add (publication->draft->release, publication->options->notes, old);
      if (!repack)
        whole &= slw_layout_reuse (layout, old);
    }

  if (!whole)
    g_ptr_array_add (
        publication->remarks,
        g_strdup (_(
            "The site’s folder lacks packs of earlier releases, so their data was packed again. Do not upload it with a command that deletes files.")));
  return TRUE;
}

static void
download_clear (gpointer data)
{
  g_free (((SlwDownload *) data)->from);
}

static void
add_download (Publication *publication, const char *from, guint64 bytes)
{
  SlwDownload download = { .from = g_strdup (from), .bytes = bytes };

  g_array_append_val (publication->downloads, download);
}

static gboolean
write_release (Publication *publication, SlwObject *index, GError **error)
{
  SlwRelease *release = publication->draft->release;
  g_autoptr (SlwLayout) layout = slw_layout_new (publication->draft, publication->edit->store);
  g_autoptr (GBytes) object = NULL;
  guint64 bytes;

  release->version = slw_release_keep (release, publication->options->version);
  release->published = publication->edit->feed->serial;
  if (!inherit (publication, layout, error)
      || !slw_layout_finish (layout, publication->options->level, error))
    return FALSE;

  release->index = slw_index_write (release);
  if (g_bytes_get_size (release->index) > (gsize) SLW_MAX_INDEX_SIZE)
    return slw_fail (error, SLW_ERROR_TOO_LARGE,
                     _("The release’s index is larger than the limit of 1 GiB"));

  object = slw_index_write_object (release);
  bytes = g_bytes_get_size (object);
  for (guint i = 0; i < release->sources->len; i++)
    bytes += slw_release_source (release, i)->length;
  add_download (publication, NULL, bytes);

  return slw_store_write_object (publication->edit->store, object, index, error);
}

static gboolean
write_patches (Publication *publication, SlwFeedRelease *entry, const GPtrArray *bases,
               GError **error)
{
  const SlwStore *store = publication->edit->store;
  gboolean repack = publication->options->repack;
  g_autoptr (SlwPatcher) patcher =
      slw_patcher_new (publication->draft, store, publication->options->level);

  for (guint i = 0; i < bases->len; i++)
    {
      const SlwFeedRelease *base = bases->pdata[i];
      SlwFeedPatch patch = { .from = base->index.digest };
      g_autoptr (SlwRelease) old =
          slw_store_read_release (store, &patch.from, repack ? NULL : error);
      guint64 bytes;

      if (old == NULL && repack)
        continue;
      if (old == NULL || !slw_patcher_run (patcher, old, &patch.object, &bytes, error))
        return FALSE;
      g_array_append_val (entry->patches, patch);
      add_download (publication, base->version, bytes);
    }
  return TRUE;
}

static gboolean
add_release (Publication *publication, GError **error)
{
  const SlwPublishOptions *options = publication->options;
  g_autoptr (GPtrArray) bases = list_bases (publication, options->n_bases);
  SlwFeedRelease *entry;
  SlwObject index;

  if (!write_release (publication, &index, error))
    return FALSE;

  entry = slw_track_insert (publication->track, 0, options->version,
                            publication->edit->feed->serial, &index);
  if (!write_patches (publication, entry, bases, error))
    return FALSE;

  if (options->required)
    slw_track_set_minimum (publication->track, entry);
  slw_track_trim (publication->edit->feed, publication->track, SLW_MAX_LISTED,
                  publication->remarks);
  return !g_cancellable_set_error_if_cancelled (publication->draft->cancellable, error)
         && slw_edit_commit (publication->edit, error);
}

/* Without a game file, a release must not lose the Exec, Keep and components of the one before. */
static SlwRules *
recall_rules (Publication *publication, SlwBuild *build, GError **error)
{
  g_autoptr (GPtrArray) earlier = list_bases (publication, 1);
  const SlwFeedRelease *entry = earlier->len > 0 ? earlier->pdata[0] : NULL;
  g_autoptr (SlwRelease) old = NULL;
  g_autoptr (SlwRules) rules = NULL;

  if (entry == NULL)
    {
      slw_fail (error, SLW_ERROR_USAGE, _("Name the game with --game GAME.ini."));
      return NULL;
    }

  old = slw_store_read_release (publication->edit->store, &entry->index.digest, error);
  rules = old != NULL ? slw_rules_parse (old->rules ?: "", error) : NULL;
  if (rules == NULL || !slw_build_check_program (build, rules, error))
    return NULL;

  g_ptr_array_add (
      publication->remarks,
      g_strdup_printf (
          _("With no game file, Exec, Keep and the components are those of version %s, and no Exclude applies."),
          entry->version));
  return g_steal_pointer (&rules);
}

/* A slip in Paths would make every player download the component's files. */
static void
remark_on_empty_components (const SlwRules *rules, SlwBuild *build)
{
  for (guint i = 0; i < rules->components->len; i++)
    {
      const SlwComponent *component = rules->components->pdata[i];
      gboolean used = component->requirements[0] != NULL;

      for (guint n = 0; !used && n < build->files->len; n++)
        used =
            slw_globs_match (component->paths, g_array_index (build->files, SlwBuildFile, n).path);
      if (!used)
        g_ptr_array_add (
            build->remarks,
            g_strdup_printf (_("The Paths of the component “%s” match no file of the build."),
                             component->id));
    }
}

GArray *
slw_publish (SlwEdit *edit, SlwBuild *build, const SlwGame *game, const SlwPublishOptions *options,
             SlwProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) downloads = g_array_new (FALSE, FALSE, sizeof (SlwDownload));
  Publication publication = {
    .edit = edit, .options = options, .remarks = build->remarks, .downloads = downloads
  };
  g_autoptr (SlwRules) rules = NULL;
  g_autoptr (SlwDraft) draft = NULL;

  g_array_set_clear_func (downloads, download_clear);
  if (!slw_build_check_apart (build, error) || !check_signing_keys (build, edit->keys, error)
      || !check_options (edit->feed, options, error))
    return NULL;

  publication.track = slw_feed_ensure_track (edit->feed, options->channel, options->platform);
  rules = game != NULL ? slw_rules_ref (game->rules) : recall_rules (&publication, build, error);
  draft = rules != NULL ? slw_draft_new (build, rules, progress, cancellable, error) : NULL;
  if (draft == NULL)
    return NULL;

  remark_on_empty_components (rules, build);
  publication.draft = draft;
  return add_release (&publication, error) ? g_steal_pointer (&downloads) : NULL;
}
