#include "core/progress.h"

struct SlwProgress
{
  GMutex mutex;
  SlwSample sample;
};

SlwProgress *
slw_progress_new (void)
{
  SlwProgress *progress = g_atomic_rc_box_new0 (SlwProgress);

  g_mutex_init (&progress->mutex);
  return progress;
}

SlwProgress *
slw_progress_ref (SlwProgress *progress)
{
  return progress != NULL ? g_atomic_rc_box_acquire (progress) : NULL;
}

static void
progress_clear (gpointer progress)
{
  g_mutex_clear (&((SlwProgress *) progress)->mutex);
}

void
slw_progress_unref (SlwProgress *progress)
{
  if (progress != NULL)
    g_atomic_rc_box_release_full (progress, progress_clear);
}

SlwSample
slw_progress_sample (SlwProgress *progress)
{
  SlwSample sample = { 0 };

  if (progress == NULL)
    return sample;

  g_mutex_lock (&progress->mutex);
  sample = progress->sample;
  g_mutex_unlock (&progress->mutex);

  return sample;
}

void
slw_progress_begin (SlwProgress *progress, SlwSample start)
{
  if (progress == NULL)
    return;

  g_mutex_lock (&progress->mutex);
  start.transferred = progress->sample.transferred;
  progress->sample = start;
  g_mutex_unlock (&progress->mutex);
}

static guint64
add_clamped (guint64 count, gint64 change)
{
  return change < 0 && count < (guint64) -change ? 0 : count + change;
}

static void
add (SlwProgress *progress, gint64 done, gint64 total, guint64 transferred, guint files)
{
  if (progress == NULL)
    return;

  g_mutex_lock (&progress->mutex);
  progress->sample.done = add_clamped (progress->sample.done, done);
  progress->sample.total = add_clamped (progress->sample.total, total);
  progress->sample.transferred += transferred;
  progress->sample.files_done += files;
  g_mutex_unlock (&progress->mutex);
}

void
slw_progress_advance (SlwProgress *progress, guint64 bytes)
{
  add (progress, (gint64) bytes, 0, bytes, 0);
}

void
slw_progress_adjust (SlwProgress *progress, gint64 done, gint64 total)
{
  add (progress, done, total, 0, 0);
}

void
slw_progress_add_files (SlwProgress *progress, guint files)
{
  add (progress, 0, 0, 0, files);
}
