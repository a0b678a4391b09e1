/* Writes the patch frames and the patch object that take an old release to a draft. */
#pragma once

#include "publish/draft.h"
#include "publish/store.h"

/* It remembers its frames, since those for one old release often serve the next. */
typedef struct SlwPatcher SlwPatcher;

/* The draft's release has its sources and its index. @level is zstd's. */
SlwPatcher *slw_patcher_new (SlwDraft *draft, const SlwStore *store, int level);
void slw_patcher_free (SlwPatcher *patcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwPatcher, slw_patcher_free)

/* @download is what the update costs a player who has all of @old intact. */
gboolean slw_patcher_run (SlwPatcher *patcher, const SlwRelease *old, SlwObject *object,
                          guint64 *download, GError **error);
