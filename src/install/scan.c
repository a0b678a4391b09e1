#include "install/scan.h"

#include "install/adopt.h"
#include "install/salvage.h"
#include "install/staging-area.h"

void
slw_scan_free (SlwScan *scan)
{
  for (guint i = 0; scan->staged_names != NULL && i < scan->target->release->files->len; i++)
    g_free (scan->staged_names[i]);
  g_free (scan->staged_names);

  g_clear_pointer (&scan->target, slw_survey_free);
  g_clear_pointer (&scan->staged, slw_survey_free);
  g_clear_pointer (&scan->stage_entries, g_hash_table_unref);
  g_clear_pointer (&scan->superseded, slw_release_unref);
  g_hash_table_unref (scan->groups);
  g_free (scan->successors);
  g_free (scan->group_of);
  g_free (scan->next_alike);
  g_free (scan->places);
  g_string_chunk_free (scan->strings);
  g_free (scan);
}

guint32
slw_scan_find_group (const SlwScan *scan, const SlwDigest *digest)
{
  const SlwPiece *first = g_hash_table_lookup (scan->groups, digest);

  return first != NULL ? (guint32) (first - slw_release_piece (scan->target->release, 0))
                       : SLW_NONE;
}

static guint32
if_wanted (const SlwScan *scan, guint32 number)
{
  return number != SLW_NONE && scan->target->states[number] != SLW_STATE_UNSEEN ? number : SLW_NONE;
}

guint32
slw_scan_find_wanted (const SlwScan *scan, const char *path)
{
  return if_wanted (scan, slw_release_find (scan->target->release, path));
}

guint32
slw_scan_find_successor (const SlwScan *scan, guint32 installed_file)
{
  return if_wanted (scan, scan->successors[installed_file]);
}

gboolean
slw_scan_is_dropped (const SlwScan *scan, guint32 installed_file)
{
  const SlwFile *file = slw_release_file (scan->installed->release, installed_file);

  return slw_record_is_ours (&scan->installed->records[installed_file])
         && slw_scan_find_successor (scan, installed_file) == SLW_NONE
         && !(slw_file_has_content (file) && slw_globs_match (scan->rules->keep, file->path));
}

gboolean
slw_scan_is_obsolete (const SlwScan *scan, guint32 installed_file)
{
  return scan->installed->states[installed_file] != SLW_STATE_MISSING
         && slw_scan_is_dropped (scan, installed_file);
}

static void
group_pieces (SlwScan *scan, const SlwFile *file)
{
  for (guint32 number = file->first_piece; number < file->first_piece + file->n_pieces; number++)
    {
      SlwPiece *piece = slw_release_piece (scan->target->release, number);
      guint32 group = slw_scan_find_group (scan, &piece->digest);

      scan->next_alike[number] = SLW_NONE;
      if (group == SLW_NONE)
        {
          g_hash_table_insert (scan->groups, &piece->digest, piece);
          group = number;
        }
      else
        {
          scan->next_alike[number] = scan->next_alike[group];
          scan->next_alike[group] = number;
        }
      scan->group_of[number] = group;
    }
}

static void
name_staged_file (SlwScan *scan, guint32 number)
{
  const SlwFile *file = slw_release_file (scan->target->release, number);
  g_autofree char *name = slw_staged_name (scan->target->release, file, 0);
  const SlwStagedEntry *entry = slw_staging_area_find (scan->stage_entries, name);

  if (entry == NULL)
    {
      scan->staged_names[number] = g_steal_pointer (&name);
      return;
    }

  scan->staged_names[number] = g_strdup (entry->name);
  scan->staged->records[number].flags = SLW_RECORD_INSTALLED | SLW_RECORD_UNSURE;
  if (file->n_pieces == 1)
    scan->staged->quick[file->first_piece] = entry->quick;
}

/* @names is as for slw_survey_run(), and is given for the staging area. */
static void
add_places (SlwScan *scan, const SlwSurvey *survey, char **names)
{
  for (guint i = 0; i < survey->release->files->len; i++)
    {
      const SlwFile *file = slw_release_file (survey->release, i);
      guint64 offset = 0;

      for (guint32 number = file->first_piece; number < file->first_piece + file->n_pieces;
           number++)
        {
          const SlwPiece *piece = slw_release_piece (survey->release, number);
          guint32 group =
              survey->found[number] ? slw_scan_find_group (scan, &piece->digest) : SLW_NONE;

          if (group != SLW_NONE && scan->places[group].path == NULL
              && piece->size != SLW_SIZE_UNKNOWN)
            scan->places[group] = (SlwPlace){
              .path = names != NULL ? g_string_chunk_insert (scan->strings, names[i]) : file->path,
              .offset = offset,
              .size = piece->size,
              .quick = survey->quick[number],
              .in_stage = names != NULL,
            };
          offset += piece->size;
        }
    }
}

static gboolean
find_pieces (SlwScan *scan, const SlwInstallDir *dir, SlwProgress *progress,
             GCancellable *cancellable, GError **error)
{
  if (g_hash_table_size (scan->stage_entries) > 0
      && !slw_survey_run (scan->staged, dir->stage, (const char *const *) scan->staged_names,
                          progress, cancellable, error))
    return FALSE;

  if (scan->installed != NULL)
    add_places (scan, scan->installed, NULL);
  add_places (scan, scan->target, NULL);
  add_places (scan, scan->staged, scan->staged_names);

  return TRUE;
}

SlwScan *
slw_scan (const SlwScanRequest *request, SlwProgress *progress, GCancellable *cancellable,
          GError **error)
{
  SlwRelease *release = request->release;
  g_autoptr (SlwScan) scan = g_new0 (SlwScan, 1);

  scan->installed = request->installed;
  scan->rules = request->rules;
  if (scan->installed != NULL)
    scan->successors = slw_release_match_paths (scan->installed->release, release);
  scan->groups = g_hash_table_new (slw_digest_hash, slw_digest_equal);
  scan->strings = g_string_chunk_new (4096);

  scan->stage_entries = slw_staging_area_list (request->dir->stage, error);
  if (scan->stage_entries == NULL || !slw_adopt (scan, request, progress, cancellable, error))
    return NULL;

  scan->staged = slw_survey_new (release, TRUE);
  scan->staged_names = g_new0 (char *, release->files->len);
  scan->group_of = g_new0 (guint32, release->pieces->len);
  scan->next_alike = g_new0 (guint32, release->pieces->len);
  scan->places = g_new0 (SlwPlace, release->pieces->len);

  for (guint i = 0; i < release->files->len; i++)
    if (slw_scan_must_write (scan, i) && slw_release_file (release, i)->type != SLW_FILE_FOLDER)
      {
        name_staged_file (scan, i);
        group_pieces (scan, slw_release_file (release, i));
      }

  if (request->dir->root < 0)
    return g_steal_pointer (&scan);

  if (g_hash_table_size (scan->groups) > 0
      && !find_pieces (scan, request->dir, progress, cancellable, error))
    return NULL;
  if (!slw_salvage (scan, request, progress, cancellable, error))
    return NULL;

  return g_steal_pointer (&scan);
}
