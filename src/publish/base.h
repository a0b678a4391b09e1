/* Chooses the old chunks that a patch frame is made against. */
#pragma once

#include "publish/displaced.h"

/* Sets the needs of @frame, which decodes to @content. Any thread. */
void slw_choose_base (const SlwDraft *draft, const SlwRelease *old, const SlwDisplaced *displaced,
                      SlwSource *frame, const guint8 *content);
