/* A situation in words: the cards above the release notes, which tell what the bar has no room for.
 * Every string is translated plain text, or NULL. */
#pragma once

#include "app/model/situation.h"

typedef enum
{
  SLW_CARD_FOLDER,
  SLW_CARD_NOTICE,
  SLW_CARD_SUCCESS,
  SLW_CARD_WARNING,
  SLW_CARD_ERROR,
} SlwCardKind;

typedef struct
{
  SlwCardKind kind;
  char *heading;
  char *body;
  char *listing;  /* file names or a log, a line each */
  char *footnote; /* for support staff */
  const char *button;
  const char *action;
} SlwCard;

/* An array of SlwCard, the most pressing first. */
GArray *slw_cards_describe (const SlwSituation *situation);
gboolean slw_cards_equal (const GArray *a, const GArray *b);
