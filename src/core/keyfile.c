#include "core/keyfile.h"

#include "core/error.h"

#include <glib/gi18n-lib.h>

/* Rewrites the lines that an INI file may have and GKeyFile refuses. */
static char *
tidy_lines (const char *text, gsize size, GError **error)
{
  g_autoptr (GString) tidy = g_string_sized_new (size);
  const char *end = text + size;

  for (guint number = 1; text < end; number++)
    {
      const char *newline = memchr (text, '\n', end - text);
      gsize length = (newline ? newline + 1 : end) - text;
      g_autofree char *line = g_strndup (text, length);

      if (!g_utf8_validate_len (text, length, NULL))
        {
          slw_fail (error, SLW_ERROR_GAME_FILE, _("Line %u is not UTF-8. Save the file as UTF-8."),
                    number);
          return NULL;
        }
      const char *content = g_strstrip (g_str_has_prefix (line, "\uFEFF") ? line + 3 : line);
      if (content[0] != ';')
        g_string_append_printf (tidy, "%s\n", content);
      text += length;
    }
  return g_string_free (g_steal_pointer (&tidy), FALSE);
}

GKeyFile *
slw_keyfile_parse (const char *text, gsize size, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GError) cause = NULL;

  if (size > SLW_MAX_KEYFILE_SIZE)
    {
      slw_fail (error, SLW_ERROR_GAME_FILE, _("A game file may have at most %'u bytes."),
                SLW_MAX_KEYFILE_SIZE);
      return NULL;
    }

  g_autofree char *tidy = tidy_lines (text, size, error);
  if (!tidy)
    return NULL;
  if (!g_key_file_load_from_data (file, tidy, -1, G_KEY_FILE_KEEP_TRANSLATIONS, &cause))
    {
      slw_fail (error, SLW_ERROR_GAME_FILE, "%s", cause->message);
      return NULL;
    }
  return g_steal_pointer (&file);
}

static char *
dup_trimmed (char *value)
{
  gsize length = strlen (g_strstrip (value));

  if (value[0] == '"' && length > 1 && strchr (value + 1, '"') == value + length - 1)
    return length > 2 ? g_strndup (value + 1, length - 2) : NULL;
  return length > 0 ? g_strdup (value) : NULL;
}

/* A comment starts at one of @marks that has a space on each side, outside quotes. */
static char *
dup_value (GKeyFile *file, const char *group, const char *key, const char *marks)
{
  g_autofree char *value = g_key_file_get_value (file, group, key, NULL);
  gboolean quoted = FALSE;

  for (char *at = value; at && *at != '\0'; at++)
    if (*at == '"')
      quoted = !quoted;
    else if (!quoted && strchr (marks, *at) && (at == value || g_ascii_isspace (at[-1]))
             && g_ascii_isspace (at[1]))
      *at = '\0';
  return value ? dup_trimmed (value) : NULL;
}

char *
slw_keyfile_dup_text (GKeyFile *file, const char *group, const char *key)
{
  return dup_value (file, group, key, "#;");
}

char *
slw_keyfile_dup_translated (GKeyFile *file, const char *group, const char *key)
{
  for (const char *const *language = g_get_language_names (); *language; language++)
    {
      g_autofree char *translated_key = g_strdup_printf ("%s[%s]", key, *language);
      char *value = slw_keyfile_dup_text (file, group, translated_key);

      if (value)
        return value;
    }
  return slw_keyfile_dup_text (file, group, key);
}

GStrv
slw_keyfile_dup_list (GKeyFile *file, const char *group, const char *key)
{
  g_autofree char *value = dup_value (file, group, key, "#");
  const char *text = value ? value : "";
  g_auto (GStrv) items = g_strsplit (text, strchr (text, ';') ? ";" : ",", -1);
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  for (GStrv item = items; *item; item++)
    {
      g_autofree char *trimmed = dup_trimmed (*item);

      if (trimmed)
        g_strv_builder_add (list, trimmed);
    }
  return g_strv_builder_end (list);
}

gboolean
slw_keyfile_get_boolean (GKeyFile *file, const char *group, const char *key, gboolean *value,
                         GError **error)
{
  static const char *const yes[] = { "true", "yes", "on", "1", NULL };
  static const char *const no[] = { "false", "no", "off", "0", NULL };
  g_autofree char *text = slw_keyfile_dup_text (file, group, key);
  g_autofree char *word = g_ascii_strdown (text ? text : "false", -1);

  *value = g_strv_contains (yes, word);
  if (!*value && !g_strv_contains (no, word))
    return slw_fail (error, SLW_ERROR_GAME_FILE, _("%s in [%s] must be true or false, not “%s”."),
                     key, group, text);
  return TRUE;
}

gboolean
slw_keyfile_knows_key (const char *const *known, const char *key)
{
  return g_strv_contains (known, g_str_has_prefix (key, "Name[") ? "Name" : key);
}
