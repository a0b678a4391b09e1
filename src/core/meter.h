/* Turns progress samples into the fraction, speed and time left that both front ends show. It has
 * no clock of its own. */
#pragma once

#include "core/progress.h"

typedef struct
{
  /* What to show. */
  SlwSample sample;    /* the latest, with done held so that it never falls or passes the total */
  double fraction;     /* 0 to 1; never falls within a phase */
  double speed;        /* bytes a second, smoothed over a few seconds; 0 in a stall */
  gint64 seconds_left; /* -1 if not known */
} SlwReading;

typedef struct SlwMeter SlwMeter;

SlwMeter *slw_meter_new (void);
void slw_meter_free (SlwMeter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwMeter, slw_meter_free)

/* Takes a sample made at @now, in monotonic microseconds. A new phase starts afresh. */
SlwReading slw_meter_update (SlwMeter *meter, const SlwSample *sample, gint64 now);

/* The fraction to draw at @now: it eases toward the latest reading, and never falls in a phase. */
double slw_meter_ease (SlwMeter *meter, gint64 now);

/* Translated: "Downloading"; "41% · 140.2 of 342.6 MB · 11.8 MB/s · 17 s left"; "52 of 128 files",
 * or NULL where the phase counts none. */
const char *slw_phase_describe (SlwPhase phase);
char *slw_reading_describe (const SlwReading *reading);
char *slw_reading_describe_files (const SlwReading *reading);
