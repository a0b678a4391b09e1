/* What the parts of staging share. Workers use it at once: each touches only its own pieces, and
 * the counts are atomic. */
#pragma once

#include "install/stage.h"

typedef struct
{
  const SlwStageRequest *request;
  SlwScan *scan;
  SlwRelease *release;
  GCancellable *cancellable;

  guint64 *offsets;     /* by piece */
  int *remaining;       /* by file: the pieces that it still lacks */
  int *exists;          /* by file */
  int *claimed;         /* by group: whether a fetched piece has been taken for it */
  struct timespec time; /* for finished files */
  gboolean fsync_each;
  int local_damage;

  GMutex mutex; /* orders the counts below with a change of phase */
  guint files_done;
  guint64 copied;
  gboolean showing_copies;
} SlwStage;

/* stage-file.c */

/* Opens the staged file that @piece belongs to, noting the piece's size and quick digest. */
int slw_stage_open (SlwStage *stage, guint32 piece, guint64 size, guint64 quick, GError **error);

/* The same, for a file of one piece that is whole in the staging area under @name. */
int slw_stage_open_renamed (SlwStage *stage, guint32 piece, guint64 size, guint64 quick,
                            const char *name, GError **error);

/* Counts @n_pieces as written to @fd, starting at @piece. The file's last one finishes it. */
gboolean slw_stage_mark_written (SlwStage *stage, guint32 piece, guint32 n_pieces, int fd,
                                 GError **error);

/* Makes links and empty files, and finishes the files that were found whole. */
gboolean slw_stage_start_file (SlwStage *stage, guint32 number, GError **error);

gboolean slw_stage_fail_write (const SlwStage *stage, guint32 piece, GError **error);

/* stage-copy.c */
gboolean slw_stage_copy (SlwStage *stage, GError **error);

/* stage-fetch.c */
gboolean slw_stage_fetch (SlwStage *stage, SlwSite *site, const SlwRelease *release,
                          GPtrArray *sources, GPtrArray *failed, GError **error);
