#include "site/audit.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "core/path.h"
#include "feed/native/index.h"
#include "net/address.h"
#include "site/site-private.h"

/* How long a cache may keep the feed before players wait too long for a release. */
#define MAX_FEED_AGE 300

/* The audit of one host. */
typedef struct
{
  SlwAudit *audit;
  SlwSite *site;
  SlwProgress *progress;
  GCancellable *cancellable;
  char *feed; /* its address, to show */

  GHashTable *seen;  /* the addresses of indexes and patch objects */
  GHashTable *packs; /* an address to the least size that the pack must have, a guint64 */
} Host;

void
slw_audit_free (SlwAudit *audit)
{
  g_ptr_array_unref (audit->damaged);
  g_ptr_array_unref (audit->causes);
  g_ptr_array_unref (audit->warnings);
  g_free (audit);
}

/* Returns FALSE for a failure that says nothing about the object. */
static gboolean
add_damage (Host *host, const char *address, const GError *cause, GError **error)
{
  g_autoptr (GUri) uri = slw_address_resolve (slw_site_mirror (host->site, 0)->feed, address, NULL);

  if (cause->domain != SLW_ERROR || cause->code == SLW_ERROR_NETWORK
      || cause->code == SLW_ERROR_SERVER || cause->code == SLW_ERROR_TLS)
    {
      g_propagate_error (error, g_error_copy (cause));
      return FALSE;
    }
  g_ptr_array_add (host->audit->damaged,
                   uri != NULL ? slw_address_describe (uri) : g_strdup (address));
  g_ptr_array_add (host->audit->causes, g_error_copy (cause));
  return TRUE;
}

static void
add_pack (Host *host, const char *address, guint64 end)
{
  guint64 *size = g_hash_table_lookup (host->packs, address);

  if (size != NULL)
    *size = MAX (*size, end);
  else
    g_hash_table_insert (host->packs, g_strdup (address), g_memdup2 (&end, sizeof end));
}

typedef void (*ReadFunc) (Host *host, GBytes *bytes, const SlwDigest *id, GError **error);

static void
read_index (Host *host, GBytes *bytes, const SlwDigest *id, GError **error)
{
  g_autoptr (SlwRelease) release = slw_index_read_object (bytes, id, error);

  for (guint i = 0; release != NULL && i < release->sources->len; i++)
    {
      const SlwSource *frame = slw_release_source (release, i);

      add_pack (host, frame->address, frame->offset + frame->length);
    }
}

static void
read_patch (Host *host, GBytes *bytes, const SlwDigest *id, GError **error)
{
  g_auto (GStrv) packs = slw_index_list_patch_packs (bytes, error);

  for (guint i = 0; packs != NULL && packs[i] != NULL; i++)
    add_pack (host, packs[i], 0);
}

static gboolean
check_object (Host *host, const SlwObject *object, ReadFunc read, GError **error)
{
  g_autofree char *address = slw_object_dup_address (object);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) bytes = NULL;

  if (!g_hash_table_add (host->seen, g_strdup (address)))
    return TRUE;

  host->audit->objects++;
  bytes = slw_site_fetch_object (host->site, object, host->cancellable, &cause);
  if (bytes != NULL)
    {
      host->audit->bytes += object->size;
      read (host, bytes, &object->digest, &cause);
    }
  return cause == NULL || add_damage (host, address, cause, error);
}

static gboolean
check_release (Host *host, const SlwFeedRelease *release, GError **error)
{
  host->audit->releases++;
  for (guint i = 0; i < release->patches->len; i++)
    if (!check_object (host, &g_array_index (release->patches, SlwFeedPatch, i).object, read_patch,
                       error))
      return FALSE;
  return check_object (host, &release->index, read_index, error);
}

/* A pack is named by its digest, so it can be checked as a raw source, without being decoded. */
static SlwRelease *
list_packs (Host *host, const SlwFeed *feed, GError **error)
{
  SlwRelease *list;
  GHashTableIter iter;
  gpointer address, size;

  for (guint i = 0; i < feed->tracks->len; i++)
    {
      const SlwTrack *track = feed->tracks->pdata[i];

      for (guint j = 0; j < track->releases->len; j++)
        if (!check_release (host, track->releases->pdata[j], error))
          return NULL;
    }

  list = slw_release_new ();
  g_hash_table_iter_init (&iter, host->packs);
  while (g_hash_table_iter_next (&iter, &address, &size))
    {
      SlwDigest digest = { .kind = SLW_DIGEST_SHA256 };

      slw_digest_from_hex (slw_path_name (address), &digest);
      slw_release_add_raw_file (list, address, SLW_SIZE_UNKNOWN, &digest, address)->estimate =
          *(guint64 *) size;
    }
  return list;
}

static gboolean
drop_part (gpointer data, guint32 piece, guint64 offset, const guint8 *bytes, gsize size,
           GError **error)
{
  return TRUE;
}

static gboolean
count_streamed (gpointer progress, guint32 piece, guint64 size, guint64 quick, GError **error)
{
  slw_progress_add_files (progress, 1);
  return TRUE;
}

static gboolean
count_whole (gpointer progress, guint32 piece, const guint8 *bytes, gsize size, GError **error)
{
  return count_streamed (progress, piece, size, 0, error);
}

static gboolean
check_sources (Host *host, const SlwRelease *release, GError **error)
{
  static const SlwSink sink = { .put = count_whole, .append = drop_part, .finish = count_streamed };
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  g_autoptr (GPtrArray) failed = g_ptr_array_new ();
  g_autoptr (GPtrArray) causes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_error_free);
  SlwSample start = { .phase = SLW_PHASE_DOWNLOADING, .files_total = release->sources->len };

  for (guint i = 0; i < release->sources->len; i++)
    {
      SlwSource *source = slw_release_source (release, i);

      g_ptr_array_add (sources, source);
      start.total += slw_source_cost (source);
      start.estimated |= source->length == SLW_SIZE_UNKNOWN;
    }

  slw_progress_begin (host->progress, start);
  slw_site_fetch_with_causes (host->site, release, sources, &sink, host->progress, host->progress,
                              failed, causes, host->cancellable, NULL);
  if (g_cancellable_set_error_if_cancelled (host->cancellable, error))
    return FALSE;

  host->audit->objects += sources->len;
  host->audit->bytes += slw_progress_sample (host->progress).done;
  for (guint i = 0; i < failed->len; i++)
    if (!add_damage (host, ((SlwSource *) failed->pdata[i])->address, causes->pdata[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
expires_soon (const char *cache_control)
{
  GHashTable *directives = soup_header_parse_param_list (cache_control ?: "");
  const char *age =
      g_hash_table_lookup (directives, "s-maxage") ?: g_hash_table_lookup (directives, "max-age");
  gboolean soon =
      g_hash_table_contains (directives, "no-cache")
      || g_hash_table_contains (directives, "no-store")
      || (age != NULL && g_ascii_string_to_unsigned (age, 10, 0, MAX_FEED_AGE, NULL, NULL));

  soup_header_free_param_list (directives);
  return soon;
}

static void
warn (Host *host, const char *text)
{
  g_ptr_array_add (host->audit->warnings, g_strdup_printf ("%s: %s", host->feed, text));
}

static void
check_setup (Host *host, const SlwFront *front, const SlwRelease *release)
{
  if (slw_release_lacks_digests (release))
    warn (host, _("The feed has no digests, so its files were only checked to be there."));
  if (slw_address_is_local (slw_site_mirror (host->site, 0)->feed))
    return;

  if (!expires_soon (front->cache_control))
    warn (
        host,
        _("Caches may keep the feed, so players may get releases late. Serve it with “Cache-Control: no-cache”."));
  if (slw_site_ignores_ranges (host->site, release, host->cancellable))
    warn (
        host,
        _("The host ignores Range requests, so updates fetch more than they need and downloads cannot resume."));
}

static gboolean
check_host (Host *host, GError **error)
{
  g_auto (SlwFront) front = { 0 };
  g_autoptr (SlwRelease) release = NULL;

  slw_progress_begin (host->progress, (SlwSample){ .phase = SLW_PHASE_CHECKING });
  if (!slw_site_fetch_front (host->site, 0, &front, host->cancellable, error))
    return FALSE;

  host->feed = slw_address_describe (slw_site_mirror (host->site, 0)->feed);
  host->audit->releases += front.release != NULL;
  release = front.release != NULL ? slw_release_ref (front.release)
                                  : list_packs (host, front.feed, error);
  if (release == NULL || !check_sources (host, release, error))
    return FALSE;
  check_setup (host, &front, release);
  return TRUE;
}

static gboolean
check_address (Host host, SlwGame *game, SlwThrottle *throttle, const char *address, GError **error)
{
  g_autoptr (SlwSite) site = slw_site_new (game, throttle);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) packs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  gboolean checked;

  site->only_address = address;
  host.site = site;
  host.seen = seen;
  host.packs = packs;
  checked = check_host (&host, error);
  g_free (host.feed);
  return checked;
}

SlwAudit *
slw_audit_run (SlwGame *game, SlwThrottle *throttle, SlwProgress *progress,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (SlwAudit) audit = g_new0 (SlwAudit, 1);
  Host host = { .audit = audit, .progress = progress, .cancellable = cancellable };

  audit->damaged = g_ptr_array_new_with_free_func (g_free);
  audit->causes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_error_free);
  audit->warnings = g_ptr_array_new_with_free_func (g_free);

  if (!check_address (host, game, throttle, game->feed, error))
    return NULL;
  for (guint i = 0; game->mirrors[i] != NULL; i++)
    if (!check_address (host, game, throttle, game->mirrors[i], error))
      return NULL;
  return g_steal_pointer (&audit);
}
