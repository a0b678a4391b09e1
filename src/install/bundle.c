#include "install/bundle.h"

gboolean
slw_bundle_is_due (const SlwRelease *bundle, const SlwLedger *ledger)
{
  const SlwRelease *installed = ledger->release;

  if (installed == NULL)
    return TRUE;

  if (slw_digest_equal (&bundle->id, &ledger->bundle)
      || slw_digest_equal (&bundle->id, &installed->id) || ledger->choice.version != NULL
      || ledger->choice.channel != NULL
      || (installed->game_version == NULL) != (bundle->game_version == NULL))
    return FALSE;

  if (bundle->published != 0 && installed->published != 0)
    return bundle->published > installed->published;
  if (bundle->version != NULL && installed->version != NULL
      && !g_str_equal (bundle->version, installed->version))
    return strverscmp (bundle->version, installed->version) > 0;

  /* Nothing says which is newer, but a launcher is built from the content of its day. */
  return ledger->bundle.kind != SLW_DIGEST_NONE;
}

static const char *
get_path (const SlwRelease *release, const SlwSource *source)
{
  return slw_release_path_of_piece (release, source->yields[0].piece);
}

static gboolean
is_tagged_by_server (const SlwRelease *release, const SlwSource *source)
{
  return !slw_source_is_checkable (release, source) && source->modified != 0;
}

void
slw_bundle_lend_tags (const SlwRelease *bundle, SlwRelease *release)
{
  g_autoptr (GHashTable) by_path = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < bundle->sources->len; i++)
    {
      SlwSource *source = slw_release_source (bundle, i);

      if (is_tagged_by_server (bundle, source))
        g_hash_table_insert (by_path, (gpointer) get_path (bundle, source), source);
    }

  for (guint i = 0; i < release->sources->len; i++)
    {
      const SlwSource *source = slw_release_source (release, i);
      const SlwSource *bundled = is_tagged_by_server (release, source)
                                     ? g_hash_table_lookup (by_path, get_path (release, source))
                                     : NULL;

      if (bundled != NULL && bundled->length == source->length
          && bundled->modified >= source->modified)
        slw_release_piece (release, source->yields[0].piece)->digest =
            slw_release_piece (bundle, bundled->yields[0].piece)->digest;
    }
}
