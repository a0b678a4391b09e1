#include "cli/rate.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

gboolean
slw_rate_parse (const char *text, guint64 *rate, GError **error)
{
  static const char pattern[] = "^\\s*\\d{1,10}([.,]\\d+)?\\s*([kKmMgG]?)B?(/s)?\\s*$";
  g_autofree char *number = g_strdelimit (g_ascii_strdown (text ?: "0", -1), ",", '.');
  double value = g_ascii_strtod (number, NULL);

  /* "1,000" is a thousand to some and one to others. */
  if (text != NULL
      && (!g_regex_match_simple (pattern, text, 0, 0)
          || g_regex_match_simple (",\\d{3}", text, 0, 0)))
    return slw_fail (error, SLW_ERROR_USAGE,
                     _("“%s” is not a speed. Give bytes a second, such as 500k or 2.5M."), text);

  value *= strchr (number, 'k') ? 1e3 : strchr (number, 'm') ? 1e6 : strchr (number, 'g') ? 1e9 : 1;
  *rate = value > 0 ? (guint64) MAX (value + 0.5, 1) : 0;
  return TRUE;
}
