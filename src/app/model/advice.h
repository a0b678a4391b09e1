/* An error in a player's words. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *cause;     /* a heading: "The disk is full" */
  const char *next_step; /* a sentence or two */
} SlwAdvice;

/* Translated, for an error of any domain. */
SlwAdvice slw_advice_for_error (const GError *error);
