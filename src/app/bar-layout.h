/* Lays out a status and the buttons that follow it, the last of them the primary one. They share
 * one line if there is room. If not, the status has the first line, the primary button the last,
 * and the other buttons share the lines between. */
#pragma once

#include <gtk/gtk.h>

#define SLW_TYPE_BAR_LAYOUT (slw_bar_layout_get_type ())
G_DECLARE_FINAL_TYPE (SlwBarLayout, slw_bar_layout, SLW, BAR_LAYOUT, GtkLayoutManager)
