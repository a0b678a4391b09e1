/* Gives every chunk of a draft a plain frame: one that the site has, or a new one. */
#pragma once

#include "publish/draft.h"
#include "publish/store.h"

typedef struct SlwLayout SlwLayout;

SlwLayout *slw_layout_new (SlwDraft *draft, const SlwStore *store);
void slw_layout_free (SlwLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwLayout, slw_layout_free)

/* Takes those frames of @old that are worth keeping. Offer the release that most players have
 * first. Returns FALSE if the site lacks a pack that it would have used. */
gboolean slw_layout_reuse (SlwLayout *layout, const SlwRelease *old);

/* Packs all that is left at the zstd @level, which completes the release's sources. */
gboolean slw_layout_finish (SlwLayout *layout, int level, GError **error);
