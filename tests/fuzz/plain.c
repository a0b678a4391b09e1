#include "feed/plain/plain.h"
#include "fuzz.h"

/* A writer takes its spelling from the manifest that it replaces, so it is a parser too. */
static void
replace (GBytes *previous, const SlwPlainContext *context)
{
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (SlwPlainFile));
  g_autoptr (GPtrArray) remarks = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  SlwPlainFile file = { "ui.ab", 2, slw_digest_compute (SLW_DIGEST_MD5, "ui", 2), NULL };
  SlwPlainDraft draft = {
    .context = *context,
    .files = files,
    .version = "2",
    .feed = "https://example.com/",
    .previous = previous,
    .own = previous,
    .remarks = remarks,
  };

  g_array_append_val (files, file);
  g_autoptr (GBytes) manifest =
      slw_plain_write (slw_plain_format_detect (previous, NULL), &draft, &error);
  fuzz_check_result (manifest, error);
  g_free (g_array_index (files, SlwPlainFile, 0).place);
}

static gboolean
read_with (GBytes *input, const SlwPlainContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwRelease) release = slw_plain_read (input, context, &error);

  if (!fuzz_check_result (release, error))
    return FALSE;
  fuzz_check_release (release);
  return TRUE;
}

gboolean
fuzz_parse (GBytes *input)
{
  static const SlwPlainContext unset = { "manifest", NULL, NULL };
  static const SlwPlainContext set = { "manifest", "Linux", "1.0" };

  read_with (input, &unset);
  if (!read_with (input, &set))
    return FALSE;
  replace (input, &set);
  return TRUE;
}

GBytes *
fuzz_dup_sample (void)
{
  return NULL;
}
