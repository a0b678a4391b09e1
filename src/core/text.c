#include "core/text.h"

static gboolean
is_direction_override (gunichar character)
{
  return (character >= 0x202a && character <= 0x202e)
         || (character >= 0x2066 && character <= 0x2069);
}

char *
slw_text_printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *result = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (character == '\r' && at[1] == '\n')
        continue;

      if (is_direction_override (character))
        g_string_append_printf (result, "\\u%04x", character);
      else if (g_unichar_iscntrl (character) && character != '\n' && character != '\t')
        g_string_append_printf (result, "\\x%02x", character);
      else
        g_string_append_unichar (result, character);
    }

  return g_string_free (result, FALSE);
}

char *
slw_text_redact_urls (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GRegex) url =
      g_regex_new ("(://)(?:[^\\s/]*@)?([^\\s?#“”\"<>]*)(?:[?#][^\\s“”\"<>]*)?", 0, 0, NULL);

  return g_regex_replace (url, valid, -1, 0, "\\1\\2", 0, NULL);
}
