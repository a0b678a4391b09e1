/* Stages the pieces that are already on the disk. The copy is checked rather than its source, which
 * the running game may be changing. */
#include "install/piece-io.h"
#include "install/stage-private.h"
#include "install/workbench.h"

#include <errno.h>
#include <fcntl.h>

#define RUN_SIZE ((guint64) 8 * 1024 * 1024)

/* Pieces that lie end to end both in their place and in their file. */
typedef struct
{
  guint32 first_piece;
  guint32 n_pieces;
  guint64 size;
} Run;

typedef struct
{
  SlwStage *stage;
  GArray *runs;
} Copying;

static const SlwPlace *
get_place (const SlwStage *stage, guint32 piece)
{
  return &stage->scan->places[stage->scan->group_of[piece]];
}

static gboolean
continues (const SlwStage *stage, const Run *run, guint32 piece)
{
  const SlwPlace *start = get_place (stage, run->first_piece);
  const SlwPlace *place = get_place (stage, piece);

  return run->size < RUN_SIZE && piece == run->first_piece + run->n_pieces
         && stage->offsets[piece] > 0 && place->in_stage == start->in_stage
         && place->offset == start->offset + run->size && g_str_equal (place->path, start->path);
}

static GArray *
find_runs (const SlwStage *stage)
{
  const GArray *copies = stage->request->plan->copies;
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (Run));
  Run *run = NULL;

  for (guint i = 0; i < copies->len; i++)
    {
      guint32 piece = g_array_index (copies, guint32, i);

      if (run == NULL || !continues (stage, run, piece))
        {
          Run added = { .first_piece = piece };

          g_array_append_val (runs, added);
          run = &g_array_index (runs, Run, runs->len - 1);
        }

      run->n_pieces++;
      run->size += get_place (stage, piece)->size;
    }

  return runs;
}

static gboolean
check_run (SlwStage *stage, const Run *run, int fd, guint8 *buffer)
{
  for (guint32 piece = run->first_piece; piece < run->first_piece + run->n_pieces; piece++)
    {
      const SlwPlace *place = get_place (stage, piece);
      guint64 *quick = &stage->scan->target->quick[piece];

      *quick = place->quick;
      if (!slw_piece_check_at (slw_release_piece (stage->release, piece), fd, stage->offsets[piece],
                               place->size, quick, buffer, NULL, stage->cancellable))
        return FALSE;
    }

  return TRUE;
}

static void
count_copied (SlwStage *stage, guint64 size)
{
  g_mutex_lock (&stage->mutex);
  stage->copied += size;
  if (stage->showing_copies)
    slw_progress_advance (stage->request->progress, size);
  g_mutex_unlock (&stage->mutex);
}

static gboolean
copy_run (gsize item, SlwWorkbench *bench, gpointer data, GError **error)
{
  Copying *copying = data;
  SlwStage *stage = copying->stage;
  const Run *run = &g_array_index (copying->runs, Run, item);
  const SlwPlace *place = get_place (stage, run->first_piece);
  g_auto (SlwCursor) staged = SLW_CURSOR_INIT (stage->request->dir->stage);
  g_auto (SlwFd) from =
      slw_cursor_open (place->in_stage ? &staged : &bench->cursor, place->path, O_RDONLY, 0);
  g_auto (SlwFd) to = slw_stage_open (stage, run->first_piece, place->size, place->quick, error);

  if (to < 0)
    return FALSE;

  if (from >= 0
      && !slw_fd_copy (from, place->offset, to, stage->offsets[run->first_piece], run->size,
                       stage->cancellable)
      && errno != EIO)
    return slw_stage_fail_write (stage, run->first_piece, error);

  count_copied (stage, run->size);
  if (check_run (stage, run, to, bench->buffer))
    return slw_stage_mark_written (stage, run->first_piece, run->n_pieces, to, error);

  g_atomic_int_set (&stage->local_damage, TRUE);
  return TRUE;
}

gboolean
slw_stage_copy (SlwStage *stage, GError **error)
{
  g_autoptr (GArray) runs = find_runs (stage);
  Copying copying = { stage, runs };

  return slw_workbench_for (stage->request->dir->root, runs->len, 1, copy_run, &copying,
                            stage->cancellable, error);
}
