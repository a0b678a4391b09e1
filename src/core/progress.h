/* The counter that workers add to and a front end samples. Every function is thread-safe, and does
 * nothing for a NULL counter. core/meter.h turns samples into what people see. */
#pragma once

#include <glib.h>

typedef enum
{
  SLW_PHASE_CHECKING,  /* the feed and the folder are being read; there is no total */
  SLW_PHASE_VERIFYING, /* files are being hashed */
  SLW_PHASE_DOWNLOADING,
  SLW_PHASE_COPYING, /* from the old version or the bundled copy */
  SLW_PHASE_WAITING_FOR_GAME,
  SLW_PHASE_FINISHING, /* the commit; counts steps, not bytes */
  SLW_PHASE_READING,   /* publish: the build is being chunked */
  SLW_PHASE_PACKING,
  SLW_PHASE_PATCHING,
} SlwPhase;

typedef struct
{
  SlwPhase phase;
  guint64 done;  /* completed items plus what has arrived of those in flight; retries lower it */
  guint64 total; /* 0 if there is none */
  guint64 transferred; /* the work really done since the counter was made, for the speed */
  guint files_done;
  guint files_total;
  gboolean estimated; /* the total may still change */
} SlwSample;

typedef struct SlwProgress SlwProgress;

SlwProgress *slw_progress_new (void);
SlwProgress *slw_progress_ref (SlwProgress *progress);
void slw_progress_unref (SlwProgress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwProgress, slw_progress_unref)

SlwSample slw_progress_sample (SlwProgress *progress);

/* Starts a phase from @start, whose transferred is ignored. */
void slw_progress_begin (SlwProgress *progress, SlwSample start);

/* Counts bytes that just arrived, or were just hashed or packed: adds to done and transferred. */
void slw_progress_advance (SlwProgress *progress, guint64 bytes);

/* Corrects the counts without touching the speed: bytes found already there, bytes thrown away
 * for a retry, an estimate replaced by a real size. */
void slw_progress_adjust (SlwProgress *progress, gint64 done, gint64 total);

void slw_progress_add_files (SlwProgress *progress, guint files);
