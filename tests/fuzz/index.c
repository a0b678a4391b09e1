#include "feed/native/index.h"
#include "fuzz.h"

gboolean
fuzz_parse (GBytes *input)
{
  static const SlwDigest id = { .kind = SLW_DIGEST_SHA256 };
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwRelease) release = slw_index_read (input, &id, &error);
  g_autoptr (SlwRelease) unpacked = slw_index_read_object (input, &id, NULL);

  if (unpacked)
    fuzz_check_release (unpacked);
  if (!fuzz_check_result (release, error))
    return FALSE;
  fuzz_check_release (release);
  return TRUE;
}

GBytes *
fuzz_dup_sample (void)
{
  g_autoptr (SlwRelease) release = fuzz_release_new ();

  return g_bytes_ref (release->index);
}
