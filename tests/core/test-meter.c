#include "core/meter.h"

#define MB G_GUINT64_CONSTANT (1000000)
#define TICK (100 * G_TIME_SPAN_MILLISECOND)
#define TICKS_A_SECOND 10

/* A real counter and a meter, on a clock that only the test moves. */
typedef struct
{
  SlwProgress *progress;
  SlwMeter *meter;
  gint64 now;
  SlwReading reading;
} Rig;

/* Checks what must hold of every reading. */
static void
tick (Rig *rig)
{
  SlwSample sample = slw_progress_sample (rig->progress);
  SlwReading before = rig->reading;

  rig->now += TICK;
  rig->reading = slw_meter_update (rig->meter, &sample, rig->now);
  g_assert_cmpfloat (rig->reading.fraction, >=, 0);
  g_assert_cmpfloat (rig->reading.fraction, <=, 1);
  g_assert_cmpfloat (rig->reading.speed, >=, 0);
  if (sample.total > 0)
    g_assert_cmpuint (rig->reading.sample.done, <=, sample.total);
  if (before.sample.phase == sample.phase)
    g_assert_cmpfloat (rig->reading.fraction, >=, before.fraction);
}

static void
begin (Rig *rig, SlwSample start)
{
  if (start.phase == SLW_PHASE_CHECKING)
    start.phase = SLW_PHASE_DOWNLOADING;
  slw_progress_begin (rig->progress, start);
  tick (rig);
}

static void
run (Rig *rig, int seconds, guint64 rate)
{
  for (int i = 0; i < seconds * TICKS_A_SECOND; i++)
    {
      slw_progress_advance (rig->progress, rate / TICKS_A_SECOND);
      tick (rig);
    }
}

static void
assert_says (const Rig *rig, const char *expected)
{
  g_autofree char *text = slw_reading_describe (&rig->reading);

  /* Whether a size has a no-break space depends on GLib's version. */
  g_autofree char *plain = g_utf8_normalize (text, -1, G_NORMALIZE_NFKC);

  g_assert_cmpstr (plain, ==, expected);
}

static void
test_steady (Rig *rig, gconstpointer data)
{
  g_autofree char *files = NULL;

  begin (rig, (SlwSample){ .total = 342600000, .done = 22200000, .files_total = 128 });
  slw_progress_add_files (rig->progress, 52);
  run (rig, 10, 11800000);
  assert_says (rig, "40% · 140.2 of 342.6 MB · 11.8 MB/s · 18 s left");
  files = slw_reading_describe_files (&rig->reading);
  g_assert_cmpstr (files, ==, "52 of 128 files");
}

static void
test_resume (Rig *rig, gconstpointer data)
{
  begin (rig, (SlwSample){ .total = 100 * MB, .done = 60 * MB });
  assert_says (rig, "60% · 60.0 of 100.0 MB");
  g_assert_cmpfloat (slw_meter_ease (rig->meter, rig->now), ==, 0.6);

  run (rig, 1, MB);
  slw_progress_adjust (rig->progress, 20 * MB, 0);
  run (rig, 1, MB);
  assert_says (rig, "82% · 82.0 of 100.0 MB · 1.0 MB/s · 18 s left");
}

static void
test_resume_with_new_counter (Rig *rig, gconstpointer data)
{
  begin (rig, (SlwSample){ .total = 100 * MB });
  run (rig, 5, 10 * MB);
  slw_progress_unref (rig->progress);
  rig->progress = slw_progress_new ();
  begin (rig, (SlwSample){ .total = 100 * MB, .done = 49 * MB });
  run (rig, 2, MB);
  assert_says (rig, "51% · 51.0 of 100.0 MB · 1.0 MB/s · 49 s left");
}

static void
test_retry (Rig *rig, gconstpointer data)
{
  begin (rig, (SlwSample){ .total = 10 * MB });
  run (rig, 5, MB);
  slw_progress_adjust (rig->progress, -3 * (gint64) MB, 0);
  run (rig, 1, MB);
  assert_says (rig, "50% · 5.0 of 10.0 MB · 1.0 MB/s · 7 s left");
  run (rig, 3, MB);
  assert_says (rig, "60% · 6.0 of 10.0 MB · 1.0 MB/s · 4 s left");
}

static void
test_stall (Rig *rig, gconstpointer data)
{
  begin (rig, (SlwSample){ .total = 100 * MB });
  run (rig, 5, 3 * MB);
  run (rig, 1, 0);
  g_assert_cmpfloat_with_epsilon (rig->reading.speed, 2 * MB, 1);
  run (rig, 2, 0);
  g_assert_cmpfloat (rig->reading.speed, ==, 0);
  assert_says (rig, "15% · 15.0 of 100.0 MB");
  run (rig, 3, MB);
  assert_says (rig, "18% · 18.0 of 100.0 MB · 1.0 MB/s · 1 min left");
}

static void
test_growing_estimate (Rig *rig, gconstpointer data)
{
  begin (rig, (SlwSample){ .total = 10 * MB, .estimated = TRUE });
  run (rig, 5, MB);
  slw_progress_adjust (rig->progress, 0, 10 * MB);
  run (rig, 1, MB);
  assert_says (rig, "50% · 6.0 of about 20.0 MB · 1.0 MB/s · 14 s left");
  run (rig, 20, MB);
  g_assert_cmpfloat (rig->reading.fraction, ==, 1);
  g_assert_cmpint (rig->reading.seconds_left, ==, -1);
}

static void
test_no_sizes (Rig *rig, gconstpointer data)
{
  begin (rig, (SlwSample){ .files_total = 4, .estimated = TRUE });
  slw_progress_add_files (rig->progress, 1);
  run (rig, 3, MB);
  assert_says (rig, "25% · 3.0 MB · 1.0 MB/s");
}

static void
test_zero_bytes (Rig *rig, gconstpointer data)
{
  begin (rig, (SlwSample){ 0 });
  run (rig, 1, 0);
  assert_says (rig, "");
  g_assert_null (slw_reading_describe_files (&rig->reading));

  begin (rig, (SlwSample){ .files_total = 2 });
  slw_progress_add_files (rig->progress, 2);
  tick (rig);
  assert_says (rig, "100%");
}

static void
test_huge_among_tiny (Rig *rig, gconstpointer data)
{
  begin (rig, (SlwSample){ .total = 50000 * MB + 999, .files_total = 1000 });
  slw_progress_advance (rig->progress, 999);
  slw_progress_add_files (rig->progress, 999);
  tick (rig);
  g_assert_cmpfloat (rig->reading.fraction, <, 0.001);
  run (rig, 500, 10 * MB);
  assert_says (rig, "10% · 5.0 of 50.0 GB · 10.0 MB/s · 1 h 15 min left");
}

static void
test_new_phase (Rig *rig, gconstpointer data)
{
  begin (rig, (SlwSample){ .total = 10 * MB });
  run (rig, 10, MB);
  begin (rig, (SlwSample){ .phase = SLW_PHASE_FINISHING, .total = 100 });
  g_assert_cmpfloat (slw_meter_ease (rig->meter, rig->now), ==, 0);
  run (rig, 1, 30);
  assert_says (rig, "30%");
}

static void
test_ease (Rig *rig, gconstpointer data)
{
  double shown = 0;

  begin (rig, (SlwSample){ .total = 10 * MB });
  slw_progress_advance (rig->progress, 5 * MB);
  tick (rig);
  for (int frame = 0; frame < 10; frame++)
    {
      double next = slw_meter_ease (rig->meter, rig->now + frame * 16667L);

      g_assert_cmpfloat (next, >, shown);
      g_assert_cmpfloat (next, <, 0.5);
      shown = next;
    }
  g_assert_cmpfloat (slw_meter_ease (rig->meter, rig->now), >=, shown);
  g_assert_cmpfloat (slw_meter_ease (rig->meter, rig->now + 2 * G_TIME_SPAN_SECOND), ==, 0.5);
}

static void
set_up (Rig *rig, gconstpointer data)
{
  *rig = (Rig){ .progress = slw_progress_new (), .meter = slw_meter_new () };
}

static void
tear_down (Rig *rig, gconstpointer data)
{
  slw_progress_unref (rig->progress);
  slw_meter_free (rig->meter);
}

static void
add (const char *path, void (*test) (Rig *, gconstpointer))
{
  g_test_add (path, Rig, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add ("/meter/steady", test_steady);
  add ("/meter/resume", test_resume);
  add ("/meter/resume-with-new-counter", test_resume_with_new_counter);
  add ("/meter/retry", test_retry);
  add ("/meter/stall", test_stall);
  add ("/meter/growing-estimate", test_growing_estimate);
  add ("/meter/no-sizes", test_no_sizes);
  add ("/meter/zero-bytes", test_zero_bytes);
  add ("/meter/huge-among-tiny", test_huge_among_tiny);
  add ("/meter/new-phase", test_new_phase);
  add ("/meter/ease", test_ease);
  return g_test_run ();
}
