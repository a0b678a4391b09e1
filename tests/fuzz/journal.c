#include "install/journal.h"
#include "core/path.h"
#include "fuzz.h"

gboolean
fuzz_parse (GBytes *input)
{
  g_autoptr (GBytes) stored = fuzz_rewrap (input);
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwJournal) journal = slw_journal_read (stored, &error);

  if (!fuzz_check_result (journal, error))
    return FALSE;
  for (guint i = 0; i < journal->steps->len; i++)
    g_assert_true (slw_path_check (slw_journal_step (journal, i)->path, NULL));
  return TRUE;
}

GBytes *
fuzz_dup_sample (void)
{
  g_autoptr (SlwJournal) journal = slw_journal_new ();

  slw_journal_add (journal, (SlwStep){ .kind = SLW_STEP_PRUNE, .path = "old/folder" });
  return slw_journal_write (journal);
}
