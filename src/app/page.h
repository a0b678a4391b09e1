/* The part of the window that scrolls: the cards, then the release notes. */
#pragma once

#include "app/model/launcher.h"

#include <adwaita.h>

#define SLW_TYPE_PAGE (slw_page_get_type ())
G_DECLARE_FINAL_TYPE (SlwPage, slw_page, SLW, PAGE, AdwBin)

/* Shows @launcher from now on. */
void slw_page_follow (SlwPage *self, SlwLauncher *launcher);
