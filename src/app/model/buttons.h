/* Which buttons the bar has in each situation. */
#pragma once

#include "app/model/view.h"

/* Fills in the buttons of @view, which has none yet. */
void slw_buttons_choose (SlwView *view, const SlwSituation *situation);
