#include "core/meter.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The speed is the mean over a sliding window. Unlike a decaying average, it is exactly zero once
 * a stall has lasted that long. */
#define SPEED_WINDOW (3 * G_TIME_SPAN_SECOND)
#define MIN_SPEED_SPAN (250 * G_TIME_SPAN_MILLISECOND)
#define MARK_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define EASE_TIME (150 * G_TIME_SPAN_MILLISECOND)
#define EASE_SNAP 0.0005
#define MAX_SECONDS_LEFT (100 * 3600)

typedef struct
{
  gint64 time;
  guint64 transferred;
} Mark;

struct SlwMeter
{
  GArray *marks; /* oldest first; empty before the first sample */
  SlwReading reading;
  double eased;
  gint64 eased_at;
};

SlwMeter *
slw_meter_new (void)
{
  SlwMeter *meter = g_new0 (SlwMeter, 1);

  meter->marks = g_array_new (FALSE, FALSE, sizeof (Mark));
  return meter;
}

void
slw_meter_free (SlwMeter *meter)
{
  g_array_unref (meter->marks);
  g_free (meter);
}

static const Mark *
mark_at (const SlwMeter *meter, guint number)
{
  return &g_array_index (meter->marks, Mark, number);
}

static double
measure_speed (SlwMeter *meter, Mark latest)
{
  GArray *marks = meter->marks;
  gint64 span;

  /* A count that fell belongs to another counter: the transaction that resumed this one. */
  if (marks->len > 0 && latest.transferred < meter->reading.sample.transferred)
    g_array_set_size (marks, 0);
  if (marks->len == 0 || latest.time - mark_at (meter, marks->len - 1)->time >= MARK_INTERVAL)
    g_array_append_val (marks, latest);
  while (marks->len > 1 && latest.time - mark_at (meter, 1)->time >= SPEED_WINDOW)
    g_array_remove_index (marks, 0);

  span = latest.time - mark_at (meter, 0)->time;
  if (span < MIN_SPEED_SPAN)
    return 0;
  return (double) (latest.transferred - mark_at (meter, 0)->transferred) * G_TIME_SPAN_SECOND
         / (double) span;
}

static double
fraction_of (const SlwSample *sample)
{
  if (sample->total > 0)
    return (double) MIN (sample->done, sample->total) / (double) sample->total;
  if (sample->files_total > 0)
    return (double) MIN (sample->files_done, sample->files_total) / sample->files_total;
  return 0;
}

static gint64
estimate_seconds_left (const SlwSample *sample, double speed)
{
  double seconds;

  if (speed <= 0 || sample->done >= sample->total)
    return -1;
  seconds = ceil ((double) (sample->total - sample->done) / speed);
  return seconds < MAX_SECONDS_LEFT ? (gint64) seconds : -1;
}

SlwReading
slw_meter_update (SlwMeter *meter, const SlwSample *sample, gint64 now)
{
  SlwReading *held = &meter->reading;
  SlwReading next = { .sample = *sample };

  if (meter->marks->len == 0 || sample->phase != held->sample.phase)
    {
      g_array_set_size (meter->marks, 0);
      *held = (SlwReading){ 0 };
      meter->eased = fraction_of (sample);
      meter->eased_at = now;
    }

  next.speed = measure_speed (meter, (Mark){ now, sample->transferred });
  next.seconds_left = estimate_seconds_left (sample, next.speed);
  next.fraction = MAX (held->fraction, fraction_of (sample));
  next.sample.done = MAX (held->sample.done, sample->done);
  if (sample->total > 0)
    next.sample.done = MIN (next.sample.done, sample->total);
  next.sample.files_done =
      MIN (MAX (held->sample.files_done, sample->files_done), sample->files_total);
  *held = next;
  return next;
}

double
slw_meter_ease (SlwMeter *meter, gint64 now)
{
  double elapsed = (double) MAX (now - meter->eased_at, 0);
  double gap = (meter->reading.fraction - meter->eased) * exp (-elapsed / EASE_TIME);

  meter->eased = MAX (meter->eased, meter->reading.fraction - (gap < EASE_SNAP ? 0 : gap));
  meter->eased_at = MAX (meter->eased_at, now);
  return meter->eased;
}

const char *
slw_phase_describe (SlwPhase phase)
{
  static const char *const names[] = {
    [SLW_PHASE_CHECKING] = N_("Checking for updates"),
    [SLW_PHASE_VERIFYING] = N_("Verifying files"),
    [SLW_PHASE_DOWNLOADING] = N_("Downloading"),
    [SLW_PHASE_COPYING] = N_("Copying files"),
    [SLW_PHASE_WAITING_FOR_GAME] = N_("Waiting for the game to close"),
    [SLW_PHASE_FINISHING] = N_("Finishing"),
    [SLW_PHASE_READING] = N_("Reading the build"),
    [SLW_PHASE_PACKING] = N_("Packing"),
    [SLW_PHASE_PATCHING] = N_("Making patches"),
  };

  return _(names[phase]);
}

/* The part that is done takes the total's unit, so that the line does not jump about. */
static char *
describe_amounts (const SlwSample *sample)
{
  g_autofree char *total = g_format_size (sample->total);
  g_autofree char *done = NULL;
  guint64 unit = 1;

  while (sample->total / unit >= 1000)
    unit *= 1000;
  done = g_strdup_printf ("%.*f", unit > 1, (double) sample->done / (double) unit);
  if (sample->estimated)
    /* Translators: as in "140.2 of about 342.6 MB" */
    return g_strdup_printf (_("%s of about %s"), done, total);
  /* Translators: as in "140.2 of 342.6 MB" */
  return g_strdup_printf (_("%s of %s"), done, total);
}

static char *
describe_time_left (int seconds)
{
  int minutes = (seconds + 30) / 60;

  if (seconds < 60)
    return g_strdup_printf (_("%d s left"), seconds);
  if (minutes < 60)
    return g_strdup_printf (_("%d min left"), minutes);
  return g_strdup_printf (_("%d h %d min left"), minutes / 60, minutes % 60);
}

char *
slw_reading_describe (const SlwReading *reading)
{
  const SlwSample *sample = &reading->sample;
  gboolean counts_bytes = sample->phase != SLW_PHASE_FINISHING;
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (4, g_free, TRUE);

  if (sample->total > 0 || sample->files_total > 0)
    /* Translators: a percentage, as in "41%" */
    g_ptr_array_add (parts, g_strdup_printf (_("%d%%"), (int) (reading->fraction * 100 + 1e-9)));
  if (counts_bytes && sample->total > 0)
    g_ptr_array_add (parts, describe_amounts (sample));
  else if (counts_bytes && sample->done > 0)
    g_ptr_array_add (parts, g_format_size (sample->done));
  if (counts_bytes && reading->speed >= 1)
    {
      g_autofree char *speed = g_format_size ((guint64) reading->speed);

      /* Translators: a speed, as in "11.8 MB/s" */
      g_ptr_array_add (parts, g_strdup_printf (_("%s/s"), speed));
    }
  if (counts_bytes && reading->seconds_left >= 0)
    g_ptr_array_add (parts, describe_time_left ((int) reading->seconds_left));
  return parts->len > 0 ? g_strjoinv (" · ", (char **) parts->pdata) : g_strdup ("");
}

char *
slw_reading_describe_files (const SlwReading *reading)
{
  const SlwSample *sample = &reading->sample;

  if (sample->files_total == 0)
    return NULL;
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%'u of %'u file", "%'u of %'u files", sample->files_total),
      sample->files_done, sample->files_total);
}
