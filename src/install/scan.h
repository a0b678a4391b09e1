/* The scan: which files of a target release are already right, and where the pieces of the others
 * exist, in the install under any name or in the staging area. It changes nothing on the disk. */
#pragma once

#include "install/survey.h"

/* Where a piece can be copied from. */
typedef struct
{
  const char *path; /* NULL if nowhere */
  guint64 offset;
  guint64 size;
  guint64 quick;
  gboolean in_stage;
} SlwPlace;

typedef enum
{
  SLW_MANIFEST_ABSENT,
  SLW_MANIFEST_CURRENT,  /* or the release has none */
  SLW_MANIFEST_OUTDATED, /* ours, or an in-game updater's */
  SLW_MANIFEST_FOREIGN,  /* some other file has its name */
} SlwManifestState;

typedef struct
{
  const SlwGame *game;
  const SlwInstallDir *dir;
  const SlwSurvey *installed; /* NULL if nothing is; it must outlive the scan */
  const SlwRules *rules;      /* the target's; so must they */
  SlwRelease *release;
  const char *const *components;
  gboolean count_foreign; /* look through the whole folder even if nothing is missing */
  gboolean use_leftovers; /* look into staged files of other releases */
} SlwScanRequest;

typedef struct
{
  const SlwSurvey *installed;
  const SlwRules *rules;
  SlwSurvey *target;   /* a file is wanted if its record says installed */
  guint32 *successors; /* by installed file: the target's with its path */
  SlwSurvey *staged;
  char **staged_names;       /* by file; set for the files and links to write */
  GHashTable *stage_entries; /* see slw_staging_area_list() */
  SlwManifestState manifest;
  SlwRelease *superseded; /* what an in-game updater's outdated manifest describes, or NULL */
  guint foreign_files;

  /* The pieces of the files to write are grouped by digest. A group is known by its first piece. */
  GHashTable *groups;
  guint32 *group_of;   /* by piece */
  guint32 *next_alike; /* by piece; SLW_NONE ends a group */
  SlwPlace *places;    /* by group */

  GStringChunk *strings;
} SlwScan;

SlwScan *slw_scan (const SlwScanRequest *request, SlwProgress *progress, GCancellable *cancellable,
                   GError **error);
void slw_scan_free (SlwScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwScan, slw_scan_free)

/* The group with @digest, or SLW_NONE if no file to write has such a piece. */
guint32 slw_scan_find_group (const SlwScan *scan, const SlwDigest *digest);

/* The number in the target of the wanted file at @path, or at an installed file's; or SLW_NONE. */
guint32 slw_scan_find_wanted (const SlwScan *scan, const char *path);
guint32 slw_scan_find_successor (const SlwScan *scan, guint32 installed_file);

/* Whether a file of the installed release is ours, has no place in the target, and is not left to
 * the player by its Keep. An obsolete one is also still there. */
gboolean slw_scan_is_dropped (const SlwScan *scan, guint32 installed_file);
gboolean slw_scan_is_obsolete (const SlwScan *scan, guint32 installed_file);

static inline gboolean
slw_scan_must_write (const SlwScan *scan, guint32 file)
{
  return scan->target->states[file] == SLW_STATE_MISSING
         || scan->target->states[file] == SLW_STATE_CHANGED;
}
