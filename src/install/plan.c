#include "install/plan.h"

#include "core/error.h"
#include "install/staging-area.h"

#include <glib/gi18n-lib.h>

#define DISK_BLOCK_SIZE 4096
/* Room for the next ledger and the journal, generously. */
#define STATE_BYTES_PER_FILE 256
#define STATE_BYTES_PER_PIECE 64

/* One way to come by the missing pieces. Its arrays are by group. */
typedef struct
{
  const SlwScan *scan;
  const SlwRelease *release;
  guint8 *missing;
  const SlwSource **homes;  /* the source that yields it with no base */
  GHashTable *chosen_homes; /* SlwSource */
  GPtrArray *patches;
} Choice;

static void
choice_clear (Choice *choice)
{
  g_free (choice->missing);
  g_free (choice->homes);
  g_clear_pointer (&choice->chosen_homes, g_hash_table_unref);
  g_clear_pointer (&choice->patches, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Choice, choice_clear)

/* The missing group that a yield fills, or SLW_NONE. */
static guint32
find_missing (const Choice *choice, const SlwRelease *release, const SlwYield *yield)
{
  guint32 group =
      slw_scan_find_group (choice->scan, &slw_release_piece (release, yield->piece)->digest);

  return group != SLW_NONE && choice->missing[group] ? group : SLW_NONE;
}

static void
mark_missing (Choice *choice, gboolean ignore_stage)
{
  const SlwScan *scan = choice->scan;
  GHashTableIter iter;
  gpointer digest;

  g_hash_table_iter_init (&iter, scan->groups);
  while (g_hash_table_iter_next (&iter, &digest, NULL))
    {
      guint32 group = slw_scan_find_group (scan, digest);

      choice->missing[group] =
          scan->places[group].path == NULL || (ignore_stage && scan->places[group].in_stage);
    }
}

static void
take_from_bundle (Choice *choice, const SlwRelease *bundle, GPtrArray *taken)
{
  for (guint i = 0; bundle != NULL && i < bundle->sources->len; i++)
    {
      SlwSource *source = slw_release_source (bundle, i);
      gboolean useful = FALSE;

      for (guint32 n = 0; n < source->n_yields; n++)
        {
          guint32 group = find_missing (choice, bundle, &source->yields[n]);

          if (group != SLW_NONE)
            {
              choice->missing[group] = FALSE;
              useful = TRUE;
            }
        }

      if (useful && taken != NULL)
        g_ptr_array_add (taken, source);
    }
}

static gboolean
find_homes (Choice *choice, GError **error)
{
  const SlwRelease *release = choice->release;

  for (guint i = 0; i < release->sources->len; i++)
    {
      const SlwSource *source = slw_release_source (release, i);

      for (guint32 n = 0; n < source->n_yields; n++)
        {
          guint32 group = find_missing (choice, release, &source->yields[n]);

          if (group != SLW_NONE && choice->homes[group] == NULL)
            choice->homes[group] = source;
        }
    }

  for (guint32 group = 0; group < release->pieces->len; group++)
    if (choice->missing[group] && choice->homes[group] == NULL)
      return slw_fail (error, SLW_ERROR_FEED_INVALID, _("The release gives no address for “%s”"),
                       slw_release_path_of_piece (release, group));

  return TRUE;
}

static gboolean
base_is_intact (const Choice *choice, const SlwSource *patch)
{
  const SlwSurvey *installed = choice->scan->installed;

  if (installed == NULL || choice->release->base != installed->release)
    return FALSE;

  for (guint32 n = 0; n < patch->n_needs; n++)
    if (!installed->found[patch->needs[n]])
      return FALSE;

  return TRUE;
}

/* Takes @patch unless the homes that it spares, and that are not being fetched anyway, cost no
 * more. Then it takes those. */
static void
weigh_patch (Choice *choice, SlwSource *patch)
{
  g_autoptr (GHashTable) spared = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  gpointer home;
  guint64 cost = 0;

  for (guint32 n = 0; n < patch->n_yields; n++)
    {
      guint32 group = find_missing (choice, choice->release, &patch->yields[n]);

      if (group != SLW_NONE && !g_hash_table_contains (choice->chosen_homes, choice->homes[group])
          && g_hash_table_add (spared, (gpointer) choice->homes[group]))
        cost += slw_source_cost (choice->homes[group]);
    }

  if (cost > patch->length)
    {
      g_ptr_array_add (choice->patches, patch);
      return;
    }

  g_hash_table_iter_init (&iter, spared);
  while (g_hash_table_iter_next (&iter, &home, NULL))
    g_hash_table_add (choice->chosen_homes, home);
}

/* Returns the cost. The homes of what no usable patch yields are settled first, since they may
 * bring much else with them. */
static guint64
choose (Choice *choice, gboolean use_patches, GPtrArray *sources)
{
  const SlwRelease *release = choice->release;
  g_autofree guint8 *patched = g_new0 (guint8, release->pieces->len);
  g_autoptr (GPtrArray) usable = g_ptr_array_new ();
  guint64 cost = 0;

  g_hash_table_remove_all (choice->chosen_homes);
  g_ptr_array_set_size (choice->patches, 0);

  for (guint i = 0; use_patches && i < release->patches->len; i++)
    {
      SlwSource *patch = &g_array_index (release->patches, SlwSource, i);

      if (!base_is_intact (choice, patch))
        continue;

      g_ptr_array_add (usable, patch);
      for (guint32 n = 0; n < patch->n_yields; n++)
        {
          guint32 group = find_missing (choice, release, &patch->yields[n]);

          if (group != SLW_NONE)
            patched[group] = TRUE;
        }
    }

  for (guint32 group = 0; group < release->pieces->len; group++)
    if (choice->missing[group] && !patched[group])
      g_hash_table_add (choice->chosen_homes, (gpointer) choice->homes[group]);
  for (guint i = 0; i < usable->len; i++)
    weigh_patch (choice, usable->pdata[i]);

  g_ptr_array_set_size (sources, 0);
  g_ptr_array_extend (sources, choice->patches, NULL, NULL);
  for (guint i = 0; i < release->sources->len; i++)
    if (g_hash_table_contains (choice->chosen_homes, slw_release_source (release, i)))
      g_ptr_array_add (sources, slw_release_source (release, i));

  for (guint i = 0; i < sources->len; i++)
    cost += slw_source_cost (sources->pdata[i]);
  return cost;
}

typedef struct
{
  const SlwScan *scan;
  const SlwRelease *bundle;
  gboolean use_patches;
} Inputs;

static gboolean
choose_sources (const Inputs *inputs, gboolean ignore_stage, GPtrArray *bundled, GPtrArray *sources,
                guint64 *cost, GError **error)
{
  const SlwRelease *release = inputs->scan->target->release;
  g_auto (Choice) choice = {
    .scan = inputs->scan,
    .release = release,
    .missing = g_new0 (guint8, release->pieces->len),
    .homes = g_new0 (const SlwSource *, release->pieces->len),
    .chosen_homes = g_hash_table_new (NULL, NULL),
    .patches = g_ptr_array_new (),
  };
  guint64 plain_cost;

  mark_missing (&choice, ignore_stage);
  take_from_bundle (&choice, inputs->bundle, bundled);
  if (!find_homes (&choice, error))
    return FALSE;

  *cost = plain_cost = choose (&choice, FALSE, sources);
  if (inputs->use_patches && release->patches->len > 0)
    *cost = choose (&choice, TRUE, sources);
  /* Patches that each beat a home may together cost more than that one home. */
  if (*cost > plain_cost)
    *cost = choose (&choice, FALSE, sources);

  return TRUE;
}

static void
count_files (SlwPlan *plan, const SlwScan *scan)
{
  const SlwRelease *release = scan->target->release;

  for (guint i = 0; i < release->files->len; i++)
    {
      const SlwFile *file = slw_release_file (release, i);

      plan->files += slw_state_is_damage (scan->target->states[i]);
      plan->files_displaced += scan->target->states[i] == SLW_STATE_CHANGED;
      if (!slw_scan_must_write (scan, i))
        continue;

      for (guint32 piece = file->first_piece; piece < file->first_piece + file->n_pieces; piece++)
        if (!scan->staged->found[piece] && scan->places[scan->group_of[piece]].path != NULL)
          {
            g_array_append_val (plan->copies, piece);
            plan->copy_bytes += scan->places[scan->group_of[piece]].size;
          }
    }

  for (guint i = 0; scan->installed != NULL && i < scan->installed->release->files->len; i++)
    plan->files_removed += slw_scan_is_obsolete (scan, i);
}

SlwPlan *
slw_plan (const SlwScan *scan, const SlwRelease *bundle, gboolean use_patches, GError **error)
{
  g_autoptr (SlwPlan) plan = g_new0 (SlwPlan, 1);
  g_autoptr (GPtrArray) afresh = g_ptr_array_new ();
  Inputs inputs = { scan, bundle, use_patches };
  guint64 cost;
  guint64 whole_cost;

  plan->copies = g_array_new (FALSE, FALSE, sizeof (guint32));
  plan->bundled = g_ptr_array_new ();
  plan->sources = g_ptr_array_new ();
  count_files (plan, scan);

  if (g_hash_table_size (scan->groups) == 0)
    return g_steal_pointer (&plan);

  if (!choose_sources (&inputs, FALSE, plan->bundled, plan->sources, &cost, error))
    return NULL;

  if (g_hash_table_size (scan->stage_entries) > 0
      && choose_sources (&inputs, TRUE, NULL, afresh, &whole_cost, NULL) && whole_cost > cost)
    plan->saved_bytes = whole_cost - cost;

  return g_steal_pointer (&plan);
}

void
slw_plan_free (SlwPlan *plan)
{
  g_array_unref (plan->copies);
  g_ptr_array_unref (plan->bundled);
  g_ptr_array_unref (plan->sources);
  g_free (plan);
}

/* Counts the files of known size. */
static guint64
count_space (const SlwScan *scan)
{
  const SlwRelease *release = scan->target->release;
  guint64 space = 0;

  for (guint i = 0; i < release->files->len; i++)
    {
      const SlwFile *file = slw_release_file (release, i);
      guint64 size = 0;

      if (!slw_scan_must_write (scan, i) || file->size == SLW_SIZE_UNKNOWN)
        continue;

      for (guint32 piece = file->first_piece; piece < file->first_piece + file->n_pieces; piece++)
        if (!scan->staged->found[piece])
          size += slw_release_piece (release, piece)->size;
      space += (size + DISK_BLOCK_SIZE - 1) / DISK_BLOCK_SIZE * DISK_BLOCK_SIZE;
    }

  return space + (guint64) release->files->len * STATE_BYTES_PER_FILE
         + (guint64) release->pieces->len * STATE_BYTES_PER_PIECE;
}

SlwTotals
slw_plan_total (const SlwScan *scan, const SlwRelease *release, const GPtrArray *sources)
{
  SlwTotals totals = { .space = count_space (scan) };

  for (guint i = 0; i < sources->len; i++)
    {
      const SlwSource *source = sources->pdata[i];
      guint64 cost = slw_source_cost (source);
      g_autofree char *name = NULL;
      const SlwStagedEntry *partial;

      totals.cost += cost;
      if (source->encoding != SLW_ENCODING_RAW)
        continue;

      totals.estimated |= source->length == SLW_SIZE_UNKNOWN;
      if (slw_release_piece (release, source->yields[0].piece)->size == SLW_SIZE_UNKNOWN)
        totals.space += cost;
      if (g_hash_table_size (scan->stage_entries) == 0)
        continue;

      name = slw_partial_name (release, source);
      partial = slw_staging_area_find (scan->stage_entries, name);
      if (partial != NULL)
        totals.held += MIN (partial->held, cost);
    }

  totals.space -= MIN (totals.space, totals.held);
  return totals;
}
