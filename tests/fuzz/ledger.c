#include "install/ledger.h"
#include "fuzz.h"

gboolean
fuzz_parse (GBytes *input)
{
  g_autoptr (GBytes) stored = fuzz_rewrap (input);
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwLedger) ledger = slw_ledger_read (stored, &error);

  if (!fuzz_check_result (ledger, error))
    return FALSE;
  if (ledger->release)
    fuzz_check_release (ledger->release);

  /* Writing it reads a record for each file and a digest for each piece. */
  g_autoptr (GBytes) written = slw_ledger_write (ledger);
  g_autoptr (SlwLedger) again = slw_ledger_read (written, &error);
  g_assert_no_error (error);
  g_assert_true (slw_choice_equal (&ledger->choice, &again->choice));
  return TRUE;
}

GBytes *
fuzz_dup_sample (void)
{
  g_autoptr (SlwLedger) ledger = slw_ledger_new ();
  g_auto (GStrv) components = g_strsplit ("hd;en", ";", -1);

  ledger->release = fuzz_release_new ();
  ledger->records = g_new0 (SlwRecord, ledger->release->files->len);
  ledger->quick = g_new0 (guint64, ledger->release->pieces->len);
  ledger->game_id = g_strdup ("starfall");
  ledger->choice = (SlwChoice){ g_strdup ("beta"), g_strdup ("1.0"), g_steal_pointer (&components),
                                g_strsplit ("de", ";", -1) };
  slw_ledger_set_serial (ledger, "https://example.com/feed.json", 7);
  return slw_ledger_write (ledger);
}
