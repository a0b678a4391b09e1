/* Gets the feed, tells its kind and applies the rules of trust. The checks are part of the job, so
 * that a stale or damaged copy leads past the caches and on to a mirror. */
#include "site/batch.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "core/path.h"
#include "feed/plain/plain.h"
#include "net/address.h"

/* The first request already asks to go past caches, so one more with a new query is enough. */
#define BAD_COPIES 2

typedef struct
{
  SlwBatch batch;
  SlwJob job;
  gboolean begun;
  const char *name;
  guint64 seen_serial;
  gsize limit;
  GByteArray *text;
  GUri *final_uri;
  SlwFront *front;
} Reader;

static Reader *
get_reader (SlwJob *job)
{
  return (Reader *) job->batch;
}

void
slw_front_clear (SlwFront *front)
{
  g_clear_pointer (&front->feed, slw_feed_free);
  g_clear_pointer (&front->release, slw_release_unref);
  g_clear_pointer (&front->cache_control, g_free);
}

static gboolean
read_native (Reader *reader, GBytes *text, GError **error)
{
  const SlwGame *game = reader->batch.site->game;
  g_autoptr (SlwFeed) feed = slw_feed_read (text, (const char *const *) game->public_keys, error);

  if (feed == NULL)
    return FALSE;
  if (!g_str_equal (feed->game_id, game->id))
    return slw_fail (error, SLW_ERROR_WRONG_GAME, _("The feed is for the game “%s”, not “%s”."),
                     feed->game_id, game->id);
  if (feed->serial < reader->seen_serial)
    return slw_fail (error, SLW_ERROR_FEED_STALE,
                     _("The server sent an older feed than one that was seen before."));
  reader->front->feed = g_steal_pointer (&feed);
  return TRUE;
}

static gboolean
read_plain (Reader *reader, GBytes *text, GError **error)
{
  const SlwGame *game = reader->batch.site->game;
  SlwPlainContext context = { slw_path_name (reader->name), game->platform, game->game_version };

  if (!slw_site_is_signed (reader->batch.site))
    {
      reader->front->release = slw_plain_read (text, &context, error);
      return reader->front->release != NULL;
    }

  if (!reader->job.is_html)
    return slw_fail (
        error, SLW_ERROR_SIGNATURE,
        _("The feed is not signed, and the game file has a key that it must be signed with."));
  slw_job_reject (&reader->job);
  return FALSE;
}

static SlwJobState
settle (SlwJob *job)
{
  Reader *reader = get_reader (job);
  g_autoptr (GBytes) text = NULL;
  gboolean accepted;

  if (reader->text != NULL)
    text = g_byte_array_free_to_bytes (g_steal_pointer (&reader->text));
  if (text == NULL || job->error != NULL)
    return SLW_JOB_ASK;

  accepted = slw_feed_is_native (text) ? read_native (reader, text, &job->error)
                                       : read_plain (reader, text, &job->error);
  return accepted ? SLW_JOB_DONE : SLW_JOB_ASK;
}

static void
ask (SlwJob *job, SlwRequest *request)
{
  request->fresh = TRUE;
  request->compressed = TRUE;
}

static gboolean
fail_too_large (Reader *reader)
{
  g_autofree char *shown = slw_job_describe (&reader->job);
  g_autofree char *limit = g_format_size_full (reader->limit, G_FORMAT_SIZE_IEC_UNITS);

  return slw_fail (&reader->job.error, SLW_ERROR_TOO_LARGE,
                   _("%s is larger than %s, the most that a feed may be."), shown, limit);
}

static gboolean
replied (SlwJob *job, const SlwReply *reply)
{
  Reader *reader = get_reader (job);

  if (reply->total != SLW_SIZE_UNKNOWN && reply->total > reader->limit)
    return fail_too_large (reader);
  /* A part of a manifest would read as a release with fewer files. */
  if (reply->partial)
    {
      slw_job_reject (job);
      return FALSE;
    }

  reader->text = g_byte_array_new ();
  g_free (reader->front->cache_control);
  reader->front->cache_control = g_strdup (reply->cache_control);
  g_clear_pointer (&reader->final_uri, g_uri_unref);
  reader->final_uri = g_uri_ref (reply->uri);
  return TRUE;
}

static gboolean
received (SlwJob *job, const guint8 *bytes, gsize size)
{
  Reader *reader = get_reader (job);

  if (size > reader->limit - reader->text->len)
    return fail_too_large (reader);
  g_byte_array_append (reader->text, bytes, (guint) size);
  return TRUE;
}

static void
finish (SlwJob *job, const GError *failure)
{
  g_clear_pointer (&get_reader (job)->text, g_byte_array_unref);
}

static SlwJob *
next_job (SlwBatch *batch)
{
  Reader *reader = (Reader *) batch;
  SlwJob *job = reader->begun ? NULL : &reader->job;

  reader->begun = TRUE;
  return job;
}

static gboolean
fetch_named (SlwSite *site, const char *name, guint64 seen_serial, SlwFront *front,
             GCancellable *cancellable, GError **error)
{
  static const SlwJobClass class = { settle, ask, replied, received, finish };
  Reader reader = {
    .batch = { .site = site, .next = next_job, .cancellable = cancellable },
    .job = { .class = &class, .retry.bad_copies = BAD_COPIES },
    .name = name,
    .seen_serial = seen_serial,
    .limit = slw_site_is_signed (site) ? SLW_MAX_FEED_SIZE : SLW_MAX_MANIFEST_SIZE,
    .front = front,
  };
  gboolean fetched;

  slw_site_name_feed (site, name);
  fetched = slw_batch_run (&reader.batch, error);
  if (fetched && front->release != NULL && slw_release_lacks_digests (front->release))
    slw_site_drop_other_mirrors (site);
  if (fetched)
    slw_site_add_moved_feed (site, reader.final_uri);
  g_clear_pointer (&reader.final_uri, g_uri_unref);
  return fetched;
}

static gboolean
search_folder (SlwSite *site, GStrv names, guint64 seen_serial, SlwFront *front,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) reason = NULL;
  g_autofree char *shown = slw_address_describe (slw_site_mirror (site, 0)->given);

  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autoptr (GError) failure = NULL;

      if (fetch_named (site, names[i], seen_serial, front, cancellable, &failure))
        return TRUE;
      if (g_error_matches (failure, SLW_ERROR, SLW_ERROR_NOT_FOUND))
        continue;
      /* Many games keep just a number in version.txt, and the list under another name. Some hosts
       * answer with their front page for whatever they lack. */
      if (!g_error_matches (failure, SLW_ERROR, SLW_ERROR_FEED_INVALID)
          && !g_error_matches (failure, SLW_ERROR, SLW_ERROR_WEB_PAGE))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      if (g_error_matches (reason, SLW_ERROR, SLW_ERROR_WEB_PAGE))
        g_clear_error (&reason);
      if (reason == NULL)
        reason = g_steal_pointer (&failure);
    }

  if (reason == NULL)
    return slw_fail (error, SLW_ERROR_NOT_FOUND, _("There is no feed in %s."), shown);
  g_propagate_error (error, g_steal_pointer (&reason));
  return FALSE;
}

gboolean
slw_site_fetch_front (SlwSite *site, guint64 seen_serial, SlwFront *front,
                      GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) names = slw_site_find_mirrors (site, error);

  if (names == NULL)
    return FALSE;
  return names[1] == NULL ? fetch_named (site, names[0], seen_serial, front, cancellable, error)
                          : search_folder (site, names, seen_serial, front, cancellable, error);
}
