#include "cli/bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "core/meter.h"

#define REDRAW_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define GAUGE_WIDTH 16
#define ERASE_LINE "\r\033[K"

struct SlwBar
{
  SlwProgress *progress;
  GThread *thread;
  GCond wake;
  gboolean stopped;
};

static GMutex terminal_lock;
static gboolean drawn;

static void
put (FILE *stream, const char *text)
{
  const char *charset = NULL;
  g_autofree char *converted = NULL;

  if (!g_get_console_charset (&charset))
    converted = g_convert_with_fallback (text, -1, charset, "UTF-8", "?", NULL, NULL, NULL);
  fputs (converted != NULL ? converted : text, stream);
  fflush (stream);
}

static void
erase (void)
{
  if (drawn)
    put (stderr, ERASE_LINE);
  drawn = FALSE;
}

/* A line that wrapped could not be erased. */
static void
cut_to_terminal (GString *line)
{
  struct winsize size = { 0 };
  int room = ioctl (STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;

  for (const char *at = line->str; *at != '\0'; at = g_utf8_next_char (at))
    {
      room -= g_unichar_iswide (g_utf8_get_char (at)) ? 2 : 1;
      if (room <= 0)
        {
          g_string_truncate (line, at - line->str);
          return;
        }
    }
}

static void
draw (const SlwReading *reading)
{
  g_autoptr (GString) line = g_string_new (slw_phase_describe (reading->sample.phase));

  if (reading->sample.total > 0)
    {
      g_autofree char *figures = slw_reading_describe (reading);

      g_string_append_c (line, ' ');
      for (int cell = 1; cell <= GAUGE_WIDTH; cell++)
        g_string_append (line, cell <= reading->fraction * GAUGE_WIDTH ? "█" : "░");
      g_string_append_printf (line, " %s", figures);
    }
  cut_to_terminal (line);
  g_string_prepend (line, ERASE_LINE);
  put (stderr, line->str);
  drawn = TRUE;
}

static gpointer
follow (gpointer data)
{
  SlwBar *bar = data;
  g_autoptr (SlwMeter) meter = slw_meter_new ();
  gint64 next = g_get_monotonic_time () + REDRAW_INTERVAL;

  g_mutex_lock (&terminal_lock);
  while (!bar->stopped)
    if (!g_cond_wait_until (&bar->wake, &terminal_lock, next))
      {
        gint64 now = g_get_monotonic_time ();
        SlwSample sample = slw_progress_sample (bar->progress);
        SlwReading reading = slw_meter_update (meter, &sample, now);

        draw (&reading);
        next = now + REDRAW_INTERVAL;
      }
  erase ();
  g_mutex_unlock (&terminal_lock);
  return NULL;
}

SlwBar *
slw_bar_start (SlwProgress *progress)
{
  SlwBar *bar;

  if (!isatty (STDERR_FILENO) || g_strcmp0 (g_getenv ("TERM"), "dumb") == 0)
    return NULL;
  bar = g_new0 (SlwBar, 1);
  bar->progress = slw_progress_ref (progress);
  g_cond_init (&bar->wake);
  bar->thread = g_thread_new ("bar", follow, bar);
  return bar;
}

void
slw_bar_stop (SlwBar *bar)
{
  g_mutex_lock (&terminal_lock);
  bar->stopped = TRUE;
  g_cond_signal (&bar->wake);
  g_mutex_unlock (&terminal_lock);

  g_thread_join (bar->thread);
  g_cond_clear (&bar->wake);
  slw_progress_unref (bar->progress);
  g_free (bar);
}

void
slw_bar_print_above (FILE *stream, const char *text)
{
  g_mutex_lock (&terminal_lock);
  erase ();
  put (stream, text);
  g_mutex_unlock (&terminal_lock);
}
