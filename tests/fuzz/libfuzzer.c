#include "fuzz.h"

#define SAMPLE_ODDS 512

size_t LLVMFuzzerMutate (guint8 *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator (guint8 *data, size_t size, size_t max_size, unsigned int seed);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

size_t
LLVMFuzzerCustomMutator (guint8 *data, size_t size, size_t max_size, unsigned int seed)
{
  g_autoptr (GBytes) sample = seed % SAMPLE_ODDS == 0 ? fuzz_dup_sample () : NULL;

  if (!sample || g_bytes_get_size (sample) > max_size)
    return LLVMFuzzerMutate (data, size, max_size);
  memcpy (data, g_bytes_get_data (sample, NULL), g_bytes_get_size (sample));
  return g_bytes_get_size (sample);
}

/* GLib's own fatal messages raise SIGTRAP, on which libFuzzer saves no input. */
static void
abort_on_warning (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING))
    {
      g_printerr ("%s\n", message);
      g_abort ();
    }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GBytes) input = g_bytes_new (data, size);

  g_log_set_default_handler (abort_on_warning, NULL);
  fuzz_parse (input);
  return 0;
}
