#include "install/ledger.h"

#include "core/error.h"
#include "core/text.h"
#include "feed/native/index.h"
#include "install/envelope.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

#define TAG "SLWL"
#define VERSION 1
/* The index; each file's size, time and flags; each piece's quick digest; everything else. */
#define TYPE "(ayataxayata{sv})"

#define NANOSECONDS G_GINT64_CONSTANT (1000000000)
/* FAT keeps times in steps of two seconds, and the others in finer ones. */
#define COARSEST_TIME_STEP 2

static gint64
get_mtime (const struct stat *info)
{
  return (gint64) ((guint64) info->st_mtim.tv_sec * NANOSECONDS + info->st_mtim.tv_nsec);
}

void
slw_record_set_stat (SlwRecord *record, const struct stat *info)
{
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;

  record->size = info->st_size;
  record->mtime = get_mtime (info);
  record->flags &= ~SLW_RECORD_UNSURE;
  if (info->st_mtime >= now - COARSEST_TIME_STEP && info->st_mtime <= now + COARSEST_TIME_STEP)
    record->flags |= SLW_RECORD_UNSURE;
}

gboolean
slw_record_matches (const SlwRecord *record, const struct stat *info)
{
  return record->size == (guint64) info->st_size && record->mtime == get_mtime (info);
}

struct timespec
slw_record_settled_time (void)
{
  gint64 steps = g_get_real_time () / G_USEC_PER_SEC / COARSEST_TIME_STEP;

  return (struct timespec){ .tv_sec = (steps - 2) * COARSEST_TIME_STEP };
}

SlwLedger *
slw_ledger_new (void)
{
  SlwLedger *ledger = g_new0 (SlwLedger, 1);

  ledger->components = g_new0 (char *, 1);
  ledger->serials = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return ledger;
}

SlwLedger *
slw_ledger_new_after (const SlwLedger *ledger)
{
  SlwLedger *next = slw_ledger_new ();

  g_hash_table_unref (next->serials);
  next->serials = g_hash_table_ref (ledger->serials);
  next->game_id = g_strdup (ledger->game_id);
  next->bundle = ledger->bundle;
  slw_choice_copy (&next->choice, &ledger->choice);

  return next;
}

void
slw_ledger_free (SlwLedger *ledger)
{
  g_clear_pointer (&ledger->release, slw_release_unref);
  g_free (ledger->records);
  g_free (ledger->quick);
  g_strfreev (ledger->components);
  g_free (ledger->game_id);
  slw_choice_clear (&ledger->choice);
  g_hash_table_unref (ledger->serials);
  g_free (ledger);
}

/* A new token in the address is still the same feed. */
guint64
slw_ledger_get_serial (const SlwLedger *ledger, const char *feed)
{
  g_autofree char *address = slw_text_redact_urls (feed);
  const guint64 *serial = g_hash_table_lookup (ledger->serials, address);

  return serial != NULL ? *serial : 0;
}

void
slw_ledger_set_serial (SlwLedger *ledger, const char *feed, guint64 serial)
{
  g_hash_table_insert (ledger->serials, slw_text_redact_urls (feed),
                       g_memdup2 (&serial, sizeof serial));
}

static void
write_string (GVariantDict *details, const char *key, const char *text)
{
  if (text != NULL)
    g_variant_dict_insert_value (details, key,
                                 g_variant_new_take_string (g_utf8_make_valid (text, -1)));
}

static void
write_digest (GVariantDict *details, const char *key, const SlwDigest *digest)
{
  g_variant_dict_insert_value (details, key,
                               g_variant_new_take_string (slw_digest_to_hex (digest)));
}

static void
read_digest (GVariant *details, const char *key, SlwDigest *digest)
{
  const char *hex;

  if (g_variant_lookup (details, key, "&s", &hex))
    slw_digest_from_hex (hex, digest);
}

static GVariant *
write_details (const SlwLedger *ledger)
{
  g_auto (GVariantDict) details = G_VARIANT_DICT_INIT (NULL);
  g_auto (GVariantBuilder) serials = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a{st}"));
  GHashTableIter iter;
  gpointer address;
  gpointer serial;

  g_hash_table_iter_init (&iter, ledger->serials);
  while (g_hash_table_iter_next (&iter, &address, &serial))
    g_variant_builder_add (&serials, "{st}", address, *(guint64 *) serial);
  g_variant_dict_insert_value (&details, "serials", g_variant_builder_end (&serials));

  if (ledger->release != NULL)
    write_digest (&details, "release", &ledger->release->id);
  write_digest (&details, "bundle", &ledger->bundle);
  write_string (&details, "game", ledger->game_id);
  write_string (&details, "chosen-channel", ledger->choice.channel);
  write_string (&details, "chosen-version", ledger->choice.version);
  if (ledger->choice.components != NULL)
    g_variant_dict_insert (&details, "chosen-components", "^as", ledger->choice.components);
  if (ledger->choice.declined != NULL)
    g_variant_dict_insert (&details, "declined-components", "^as", ledger->choice.declined);
  g_variant_dict_insert (&details, "components", "^as", ledger->components);
  g_variant_dict_insert (&details, "ignore-modes", "b", ledger->ignore_modes);
  g_variant_dict_insert (&details, "filesystem", "u", ledger->filesystem);
  g_variant_dict_insert (&details, "below-minimum", "b", ledger->below_minimum);

  return g_variant_dict_end (&details);
}

static void
read_details (SlwLedger *ledger, GVariant *details)
{
  g_autoptr (GVariantIter) serials = NULL;
  GStrv components;
  const char *address;
  guint64 serial;

  if (g_variant_lookup (details, "serials", "a{st}", &serials))
    while (g_variant_iter_next (serials, "{&st}", &address, &serial))
      slw_ledger_set_serial (ledger, address, serial);

  if (g_variant_lookup (details, "components", "^as", &components))
    {
      g_strfreev (ledger->components);
      ledger->components = components;
    }

  read_digest (details, "bundle", &ledger->bundle);
  g_variant_lookup (details, "game", "s", &ledger->game_id);
  g_variant_lookup (details, "chosen-channel", "s", &ledger->choice.channel);
  g_variant_lookup (details, "chosen-version", "s", &ledger->choice.version);
  g_variant_lookup (details, "chosen-components", "^as", &ledger->choice.components);
  g_variant_lookup (details, "declined-components", "^as", &ledger->choice.declined);
  g_variant_lookup (details, "ignore-modes", "b", &ledger->ignore_modes);
  g_variant_lookup (details, "filesystem", "u", &ledger->filesystem);
  g_variant_lookup (details, "below-minimum", "b", &ledger->below_minimum);
}

static GBytes *
dup_index (const SlwRelease *release)
{
  if (release == NULL)
    return g_bytes_new (NULL, 0);
  if (release->index != NULL)
    return g_bytes_ref (release->index);

  return slw_index_write (release);
}

GBytes *
slw_ledger_write (const SlwLedger *ledger)
{
  guint n_files = ledger->release != NULL ? ledger->release->files->len : 0;
  guint n_pieces = ledger->release != NULL ? ledger->release->pieces->len : 0;
  g_autoptr (GBytes) index = dup_index (ledger->release);
  g_autofree guint64 *sizes = g_new (guint64, n_files);
  g_autofree gint64 *mtimes = g_new (gint64, n_files);
  g_autofree guint8 *flags = g_new (guint8, n_files);

  for (guint i = 0; i < n_files; i++)
    {
      sizes[i] = ledger->records[i].size;
      mtimes[i] = ledger->records[i].mtime;
      flags[i] = ledger->records[i].flags;
    }

  return slw_envelope_wrap (
      TAG, VERSION,
      g_variant_new (
          "(@ay@at@ax@ay@at@a{sv})",
          g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, index, TRUE),
          g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, sizes, n_files, sizeof *sizes),
          g_variant_new_fixed_array (G_VARIANT_TYPE_INT64, mtimes, n_files, sizeof *mtimes),
          g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, flags, n_files, sizeof *flags),
          g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, ledger->quick, n_pieces,
                                     sizeof (guint64)),
          write_details (ledger)));
}

/* The column's data belongs to @stored. Clears @fits if it does not have @count items. */
static gconstpointer
get_column (GVariant *stored, gsize position, gsize item_size, gsize count, gboolean *fits)
{
  g_autoptr (GVariant) column = g_variant_get_child_value (stored, position);
  gsize found;
  gconstpointer items = g_variant_get_fixed_array (column, &found, item_size);

  *fits = *fits && found == count;
  return items;
}

static gboolean
read_records (SlwLedger *ledger, GVariant *stored, GError **error)
{
  guint n_files = ledger->release->files->len;
  guint n_pieces = ledger->release->pieces->len;
  gboolean fits = TRUE;
  const guint64 *sizes = get_column (stored, 1, sizeof *sizes, n_files, &fits);
  const gint64 *mtimes = get_column (stored, 2, sizeof *mtimes, n_files, &fits);
  const guint8 *flags = get_column (stored, 3, sizeof *flags, n_files, &fits);
  const guint64 *quick = get_column (stored, 4, sizeof *quick, n_pieces, &fits);

  if (!fits)
    return slw_fail (error, SLW_ERROR_CORRUPT,
                     _("The launcher’s record of the install is damaged"));

  ledger->quick = g_memdup2 (quick, n_pieces * sizeof *quick);
  ledger->records = g_new (SlwRecord, n_files);
  for (guint i = 0; i < n_files; i++)
    ledger->records[i] = (SlwRecord){ .size = sizes[i], .mtime = mtimes[i], .flags = flags[i] };

  return TRUE;
}

SlwLedger *
slw_ledger_read (GBytes *bytes, GError **error)
{
  g_autoptr (GVariant) stored = slw_envelope_unwrap (bytes, TAG, VERSION, TYPE, error);
  g_autoptr (SlwLedger) ledger = slw_ledger_new ();
  g_autoptr (GVariant) details = NULL;
  g_autoptr (GVariant) column = NULL;
  g_autoptr (GBytes) index = NULL;
  SlwDigest id = { 0 };

  if (stored == NULL)
    return NULL;

  details = g_variant_get_child_value (stored, 5);
  read_details (ledger, details);
  read_digest (details, "release", &id);

  column = g_variant_get_child_value (stored, 0);
  if (g_variant_get_size (column) == 0)
    return g_steal_pointer (&ledger);

  index = g_variant_get_data_as_bytes (column);
  ledger->release = slw_index_read (index, &id, error);
  if (ledger->release == NULL || !read_records (ledger, stored, error))
    return NULL;

  /* A native index is kept verbatim, as the base of the next one's patch. A modeless release goes
   * on learning sizes and programs, so its index is written anew each time. */
  if (ledger->release->modeless)
    g_clear_pointer (&ledger->release->index, g_bytes_unref);
  return g_steal_pointer (&ledger);
}

static SlwLedger *
load_or_blank (const SlwInstallDir *dir, GError **error)
{
  g_autoptr (GError) damage = NULL;
  g_autoptr (GBytes) bytes = NULL;
  SlwLedger *ledger;

  if (dir->state >= 0)
    bytes = slw_folder_read (dir->state, SLW_LEDGER_NAME, SLW_MAX_STATE_FILE_SIZE);
  if (dir->state < 0 || (bytes == NULL && errno == ENOENT))
    {
      ledger = slw_ledger_new ();
      ledger->absent = TRUE;
      return ledger;
    }
  if (bytes == NULL && errno == EACCES)
    {
      slw_fail_errno (error, _("Could not open the game’s folder “%s”"), dir->path);
      return NULL;
    }

  ledger = bytes != NULL ? slw_ledger_read (bytes, &damage) : NULL;
  if (g_error_matches (damage, SLW_ERROR, SLW_ERROR_TOO_NEW))
    g_propagate_error (error, g_steal_pointer (&damage));
  else if (ledger == NULL)
    {
      g_info ("The ledger is damaged, and will be rebuilt by a scan");
      ledger = slw_ledger_new ();
      ledger->damaged = TRUE;
    }
  else if (ledger->filesystem != slw_install_dir_get_filesystem (dir))
    ledger->ignore_modes = FALSE;

  return ledger;
}

SlwLedger *
slw_ledger_load (const SlwInstallDir *dir, const SlwGame *game, GError **error)
{
  g_autoptr (SlwLedger) ledger = load_or_blank (dir, error);

  if (ledger == NULL || !game->has_file)
    return g_steal_pointer (&ledger);

  if (ledger->release != NULL && ledger->game_id != NULL
      && !g_str_equal (ledger->game_id, game->id))
    {
      slw_fail (error, SLW_ERROR_WRONG_GAME, _("The folder “%s” holds another game, “%s”"),
                dir->path, ledger->game_id);
      return NULL;
    }

  g_free (ledger->game_id);
  ledger->game_id = g_strdup (game->id);
  return g_steal_pointer (&ledger);
}

gboolean
slw_ledger_save (const SlwLedger *ledger, const SlwInstallDir *dir, const char *name,
                 GError **error)
{
  g_autoptr (GBytes) bytes = slw_ledger_write (ledger);

  return slw_folder_replace (dir->state, name, bytes, error);
}
