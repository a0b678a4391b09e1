/* Shows one card. */
#pragma once

#include "app/model/cards.h"

#include <adwaita.h>

#define SLW_TYPE_CARD_ROW (slw_card_row_get_type ())
G_DECLARE_FINAL_TYPE (SlwCardRow, slw_card_row, SLW, CARD_ROW, AdwBin)

GtkWidget *slw_card_row_new (const SlwCard *card);
