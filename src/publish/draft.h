/* A release in the making: its files and chunks, and where in the build each chunk can be read. */
#pragma once

#include "core/folder.h"
#include "core/progress.h"
#include "publish/build.h"

/* No frame decodes to more, so repairing one chunk never fetches more. */
#define SLW_FRAME_SIZE ((gsize) 1536 * 1024)

/* Who downloads something: 0 for every player, else a bit for each component that brings it. A
 * frame has one audience. */
typedef guint64 SlwAudience;

typedef struct
{
  guint32 file;
  gboolean repeats; /* an earlier piece has the same digest, and stands for this one */
  guint64 offset;
  SlwAudience audience; /* of all the pieces that it stands for */
} SlwDraftPiece;

typedef struct
{
  SlwRelease *release;
  SlwRules *rules;
  SlwDraftPiece *pieces; /* beside the release's */
  GHashTable *firsts;    /* see slw_draft_find() */

  guint n_workers;
  SlwCursor *cursors; /* one a worker */
  SlwProgress *progress;
  GCancellable *cancellable;
} SlwDraft;

/* Chunks and hashes @build on every core. The release has no sources yet. The arguments must
 * outlive the draft. */
SlwDraft *slw_draft_new (const SlwBuild *build, SlwRules *rules, SlwProgress *progress,
                         GCancellable *cancellable, GError **error);
void slw_draft_free (SlwDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwDraft, slw_draft_free)

/* The first piece with @digest, or SLW_NONE. */
guint32 slw_draft_find (const SlwDraft *draft, const SlwDigest *digest);

SlwAudience slw_draft_get_audience (const SlwDraft *draft, const char *path);

/* Adds @piece to the end of a @frame that is being laid out. */
void slw_draft_add_yield (const SlwDraft *draft, SlwSource *frame, guint32 piece);

/* What such a frame decodes to. It fails if the build has changed since it was hashed. */
guint8 *slw_draft_read_frame (const SlwDraft *draft, const SlwSource *frame, guint worker,
                              GError **error);

/* An empty array of SlwSource that frees their yields and needs. */
GArray *slw_frame_array_new (void);
