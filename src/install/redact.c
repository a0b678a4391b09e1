#include "install/redact.h"

#include <stdlib.h>

#include "core/text.h"

#define WORD_START "(?<![\\p{L}\\p{N}])"
#define WORD_END "(?![\\p{L}\\p{N}])"
#define URL_PART "[^\\s“”\"<>]"

/* Signed URLs carry tokens in the path too, so of a path only a short file name stays. */
#define URL_FOLDERS "(https?://[^/\\s]+)/" URL_PART "*/"
#define URL_ODD_NAME "(https?://[^/\\s]+/(?:…/)?+)(?![\\w%+.-]{1,48}\\.\\w{1,6}\\b)[\\w%+=.~-]+"
#define SECRET_NAME "(?:token|password|passwd|secret|ticket|api[_-]?key)"
/* As a setting, as an option of a command, and as HTTP's credentials. */
#define LABELLED_SECRET                                                        \
  "(" SECRET_NAME "[\"']?\\s*[=:]\\s*\"?|(?<!\\S)-[\\w-]*" SECRET_NAME " +\"?" \
  "|Bearer\\s+|Authorization\\W+Basic\\s+)[^\\s\"&]+"

static void
replace (char **text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL);
  g_autofree char *before = *text;

  /* If matching gives up, nothing is shown rather than everything. */
  *text = g_regex_replace (regex, before, -1, 0, replacement, 0, NULL) ?: g_strdup ("…");
}

/* Both as it is and as a file: address spells it. */
static void
replace_word (char **text, const char *start, const char *word, const char *replacement)
{
  g_autofree char *printable = NULL;
  g_autofree char *in_address = NULL;
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;
  g_autofree char *pattern = NULL;

  if (word == NULL || *word == '\0' || g_str_equal (word, "/"))
    return;
  printable = slw_text_printable (word);
  in_address = g_uri_escape_string (word, "/", FALSE);
  first = g_regex_escape_string (printable, -1);
  second = g_regex_escape_string (in_address, -1);
  pattern = g_strdup_printf ("%s(?:%s|%s)" WORD_END, start, first, second);
  replace (text, pattern, replacement);
}

char *
slw_redact (const char *text)
{
  g_autofree char *home = g_canonicalize_filename (g_get_home_dir (), "/");
  g_autofree char *real_home = realpath (home, NULL);
  g_autofree char *printable = slw_text_printable (text);
  const char *real_name = g_get_real_name ();
  char *result = slw_text_redact_urls (printable);

  replace (&result, URL_FOLDERS, "\\1/…/");
  replace (&result, URL_ODD_NAME, "\\1…");
  replace (&result, LABELLED_SECRET, "\\1…");
  replace_word (&result, "", real_home, "~");
  replace_word (&result, "", home, "~");
  /* GLib's word for an account that has no real name. */
  if (!g_str_equal (real_name, "Unknown"))
    replace_word (&result, WORD_START, real_name, "…");
  replace_word (&result, WORD_START, g_get_user_name (), "…");
  replace_word (&result, WORD_START, g_getenv ("USER"), "…");
  return result;
}
