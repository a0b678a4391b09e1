#include "site/fetch.h"

/* This many jobs take the largest raw sources, so that none is left to finish alone. They fill the
 * link while the rest, which take the smallest, wait for round trips. */
#define LEADING_JOBS 4

static void
pack_free (gpointer data)
{
  g_ptr_array_unref (((SlwPack *) data)->frames);
  g_free (data);
}

static int
compare_offsets (gconstpointer a, gconstpointer b)
{
  guint64 first = (*(const SlwSource *const *) a)->offset;
  guint64 second = (*(const SlwSource *const *) b)->offset;

  return (first > second) - (first < second);
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  guint64 first = slw_source_cost (*(const SlwSource *const *) a);
  guint64 second = slw_source_cost (*(const SlwSource *const *) b);

  return (first < second) - (first > second);
}

static void
sort_sources (SlwFetch *fetch, GPtrArray *sources)
{
  g_autoptr (GHashTable) packs = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < sources->len; i++)
    {
      SlwSource *source = sources->pdata[i];
      SlwPack *pack;

      if (source->encoding == SLW_ENCODING_RAW)
        {
          g_ptr_array_add (fetch->raws, source);
          continue;
        }

      pack = g_hash_table_lookup (packs, source->address);
      if (pack == NULL)
        {
          pack = g_new0 (SlwPack, 1);
          pack->frames = g_ptr_array_new ();
          g_hash_table_insert (packs, (gpointer) source->address, pack);
          g_ptr_array_add (fetch->packs, pack);
        }
      g_ptr_array_add (pack->frames, source);
    }

  g_ptr_array_sort (fetch->raws, compare_costs);
  for (guint i = 0; i < fetch->packs->len; i++)
    g_ptr_array_sort (((SlwPack *) fetch->packs->pdata[i])->frames, compare_offsets);
}

static SlwJob *
next_job (SlwBatch *batch)
{
  SlwFetch *fetch = (SlwFetch *) batch;
  GPtrArray *raws = fetch->raws;
  GPtrArray *packs = fetch->packs;

  if (fetch->next_raw < raws->len && fetch->n_leading < LEADING_JOBS)
    return slw_raw_new (fetch, raws->pdata[fetch->next_raw++], TRUE);
  if (fetch->next_raw < raws->len)
    return slw_raw_new (fetch, g_ptr_array_steal_index (raws, raws->len - 1), FALSE);

  if (!fetch->ranges_known && fetch->n_opened < packs->len)
    return slw_span_new (fetch, packs->pdata[fetch->n_opened++]);
  if (!fetch->ranges_known && !g_queue_is_empty (&batch->jobs))
    return NULL;

  for (; fetch->next_pack < packs->len; fetch->next_pack++)
    {
      SlwPack *pack = packs->pdata[fetch->next_pack];

      if (pack->next < pack->frames->len)
        return slw_span_new (fetch, pack);
    }
  return NULL;
}

void
slw_fetch_add_failure (SlwFetch *fetch, const SlwSource *source, const GError *cause)
{
  if (fetch->failed != NULL)
    g_ptr_array_add (fetch->failed, (gpointer) source);
  if (fetch->causes != NULL)
    g_ptr_array_add (fetch->causes, g_error_copy (cause));
}

gboolean
slw_site_fetch_with_causes (SlwSite *site, const SlwRelease *release, GPtrArray *sources,
                            const SlwSink *sink, gpointer data, SlwProgress *progress,
                            GPtrArray *failed, GPtrArray *causes, GCancellable *cancellable,
                            GError **error)
{
  g_autoptr (GPtrArray) raws = g_ptr_array_new ();
  g_autoptr (GPtrArray) packs = g_ptr_array_new_with_free_func (pack_free);
  SlwFetch fetch = {
    .batch = { .site = site,
               .next = next_job,
               .thorough = causes != NULL,
               .cancellable = cancellable },
    .release = release,
    .sink = sink,
    .data = data,
    .progress = progress,
    .failed = failed,
    .causes = causes,
    .raws = raws,
    .packs = packs,
  };

  sort_sources (&fetch, sources);
  return slw_batch_run (&fetch.batch, error);
}

gboolean
slw_site_fetch (SlwSite *site, const SlwRelease *release, GPtrArray *sources, const SlwSink *sink,
                gpointer data, SlwProgress *progress, GPtrArray *failed, GCancellable *cancellable,
                GError **error)
{
  return slw_site_fetch_with_causes (site, release, sources, sink, data, progress, failed, NULL,
                                     cancellable, error);
}
