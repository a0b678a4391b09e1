#include "core/error.h"
#include "install/flusher.h"
#include "install/stage-private.h"
#include "install/staging-area.h"

#include <glib/gi18n-lib.h>

static void
stage_clear (SlwStage *stage)
{
  g_free (stage->offsets);
  g_free (stage->remaining);
  g_free (stage->exists);
  g_free (stage->claimed);
  g_mutex_clear (&stage->mutex);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlwStage, stage_clear)

static gboolean
start_files (SlwStage *stage, GError **error)
{
  for (guint i = 0; i < stage->release->files->len; i++)
    if (slw_state_is_damage (stage->scan->target->states[i])
        && !slw_stage_start_file (stage, i, error))
      return FALSE;

  return TRUE;
}

static void
begin_fetching (SlwStage *stage, SlwPhase phase, const SlwRelease *release,
                const GPtrArray *sources, guint64 saved)
{
  SlwTotals totals = slw_plan_total (stage->scan, release, sources);

  slw_progress_begin (stage->request->progress, (SlwSample){
                                                    .phase = phase,
                                                    .done = saved + totals.held,
                                                    .total = saved + totals.cost,
                                                    .files_done = stage->files_done,
                                                    .files_total = stage->request->plan->files,
                                                    .estimated = totals.estimated,
                                                });
}

static void
show_copies (SlwStage *stage)
{
  const SlwPlan *plan = stage->request->plan;

  g_mutex_lock (&stage->mutex);
  stage->showing_copies = TRUE;
  if (stage->copied < plan->copy_bytes)
    slw_progress_begin (stage->request->progress, (SlwSample){
                                                      .phase = SLW_PHASE_COPYING,
                                                      .done = stage->copied,
                                                      .total = plan->copy_bytes,
                                                      .files_done = stage->files_done,
                                                      .files_total = plan->files,
                                                  });
  g_mutex_unlock (&stage->mutex);
}

/* Returns the error, if any. */
static gpointer
copy_in_thread (gpointer stage)
{
  GError *error = NULL;

  slw_stage_copy (stage, &error);
  return error;
}

/* The local copies are made meanwhile, and get a phase of their own only if they take longer. */
static gboolean
download_and_copy (SlwStage *stage, SlwStageResult *result, GError **error)
{
  const SlwStageRequest *request = stage->request;
  GPtrArray *sources = request->plan->sources;
  guint64 before = slw_progress_sample (request->progress).transferred;
  g_autoptr (GError) copy_error = NULL;
  gboolean fetched = TRUE;
  GThread *copier;

  if (sources->len > 0)
    begin_fetching (stage, SLW_PHASE_DOWNLOADING, stage->release, sources,
                    request->plan->saved_bytes);
  copier = g_thread_new ("slipway-copy", copy_in_thread, stage);

  if (sources->len > 0)
    fetched =
        slw_stage_fetch (stage, request->site, stage->release, sources, result->failed, error);
  result->downloaded += slw_progress_sample (request->progress).transferred - before;

  show_copies (stage);
  copy_error = g_thread_join (copier);
  if (!fetched || copy_error == NULL)
    return fetched;

  g_propagate_error (error, g_steal_pointer (&copy_error));
  return FALSE;
}

static gboolean
check_finished (const SlwStage *stage, GError **error)
{
  for (guint i = 0; i < stage->release->files->len; i++)
    if (stage->remaining[i] > 0)
      return slw_fail (error, SLW_ERROR_DISK, _("“%s” changed while it was being read"),
                       slw_release_file (stage->release, i)->path);

  return TRUE;
}

gboolean
slw_stage (const SlwStageRequest *request, SlwStageResult *result, GCancellable *cancellable,
           GError **error)
{
  SlwRelease *release = request->scan->target->release;
  GPtrArray *bundled = request->plan->bundled;
  g_autoptr (SlwFlusher) flusher G_GNUC_UNUSED = slw_flusher_start (request->dir->stage);
  g_auto (SlwStage) stage = {
    .request = request,
    .scan = request->scan,
    .release = release,
    .cancellable = cancellable,
    .offsets = slw_release_dup_offsets (release),
    .remaining = g_new0 (int, release->files->len),
    .exists = g_new0 (int, release->files->len),
    .claimed = g_new0 (int, release->pieces->len),
    .time = slw_record_settled_time (),
    .fsync_each = slw_install_dir_needs_fsync (request->dir),
  };
  gboolean staged;

  g_mutex_init (&stage.mutex);
  result->local_damage = result->bundle_failed = FALSE;
  if (!start_files (&stage, error))
    return FALSE;

  if (bundled->len > 0)
    {
      begin_fetching (&stage, SLW_PHASE_COPYING, request->bundle, bundled, 0);
      result->bundle_failed =
          !slw_stage_fetch (&stage, request->bundle_site, request->bundle, bundled, NULL, error);
      if (result->bundle_failed)
        return FALSE;
    }

  staged = download_and_copy (&stage, result, error) && check_finished (&stage, error);
  result->local_damage = stage.local_damage;
  return staged;
}

static void
keep_entry (GHashTable *kept, const SlwScan *scan, const char *name)
{
  g_hash_table_add (kept, (gpointer) slw_staging_area_find (scan->stage_entries, name));
}

void
slw_stage_drop_leftovers (const SlwInstallDir *dir, const SlwScan *scan, const SlwPlan *plan)
{
  const SlwRelease *release = scan->target->release;
  g_autoptr (GHashTable) kept = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  const SlwStagedEntry *entry;

  if (g_hash_table_size (scan->stage_entries) == 0)
    return;

  for (guint i = 0; i < release->files->len; i++)
    if (scan->staged_names[i] != NULL)
      keep_entry (kept, scan, scan->staged_names[i]);

  for (guint i = 0; i < release->pieces->len; i++)
    if (scan->places[i].in_stage)
      keep_entry (kept, scan, scan->places[i].path);

  for (guint i = 0; i < plan->sources->len; i++)
    if (((const SlwSource *) plan->sources->pdata[i])->encoding == SLW_ENCODING_RAW)
      {
        g_autofree char *name = slw_partial_name (release, plan->sources->pdata[i]);

        keep_entry (kept, scan, name);
      }

  g_hash_table_iter_init (&iter, scan->stage_entries);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &entry))
    if (!g_hash_table_contains (kept, entry))
      slw_folder_remove (dir->stage, entry->name);
}
