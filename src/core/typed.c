#include "core/typed.h"

#include "core/error.h"
#include "core/path.h"

#include <glib/gi18n-lib.h>

char *
slw_typed_path (char *path)
{
  char *out = path;

  for (const char *name = path; *name;)
    {
      gsize length = strcspn (name, "/\\");
      const char *next = name + length + (name[length] != '\0');

      if (length > 1 || (length == 1 && name[0] != '.'))
        {
          if (out > path)
            *out++ = '/';
          memmove (out, name, length);
          out += length;
        }
      name = next;
    }
  *out = '\0';
  return path;
}

static const char *
look_up_variable (const char *name)
{
  static const struct
  {
    const char *name;
    const char *(*get) (void);
  } variables[] = {
    { "HOME", g_get_home_dir },
    { "XDG_CACHE_HOME", g_get_user_cache_dir },
    { "XDG_CONFIG_HOME", g_get_user_config_dir },
    { "XDG_DATA_HOME", g_get_user_data_dir },
    { "XDG_STATE_HOME", g_get_user_state_dir },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (variables); i++)
    if (g_str_equal (name, variables[i].name))
      return variables[i].get ();
  return NULL;
}

char *
slw_typed_expand (const char *key, const char *value, GError **error)
{
  g_autoptr (GString) path = g_string_new (NULL);

  if (value[0] == '~' && (value[1] == '/' || value[1] == '\0'))
    {
      g_string_append (path, g_get_home_dir ());
      value++;
    }
  while (*value)
    {
      gboolean braced = g_str_has_prefix (value, "${");
      const char *start = value + (braced ? 2 : 1);

      if (value[0] != '$' || !(braced || g_ascii_isalpha (*start)))
        {
          g_string_append_c (path, *value++);
          continue;
        }

      gsize length = strspn (start, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
      g_autofree char *name = g_strndup (start, length);
      const char *folder = look_up_variable (name);
      if (!folder || (braced && start[length] != '}'))
        {
          slw_fail (
              error, SLW_ERROR_GAME_FILE,
              _("%s uses “$%s”, which cannot be expanded. Use ~, $HOME, $XDG_CONFIG_HOME, $XDG_DATA_HOME, $XDG_STATE_HOME or $XDG_CACHE_HOME."),
              key, name);
          return NULL;
        }
      g_string_append (path, folder);
      value = start + length + (braced ? 1 : 0);
    }
  return g_string_free (g_steal_pointer (&path), FALSE);
}

gboolean
slw_typed_is_url (const char *text)
{
  const char *scheme = g_uri_peek_scheme (text);

  return scheme && (text[strlen (scheme) + 1] == '/' || text[strlen (scheme) + 1] == '\\');
}

static gboolean
is_fetchable (GUri *uri)
{
  const char *scheme = g_uri_get_scheme (uri);
  const char *host = g_uri_get_host (uri);
  const char *path = g_uri_get_path (uri);

  /* GLib parses "https://host;x" and "file:/.//x", and then cannot join the parts again. */
  if ((path[0] != '/' && path[0] != '\0') || (!host && g_str_has_prefix (path, "//")))
    return FALSE;
  /* Only relaxed parsing looks past the first "@". Later the rest would be taken for the host. */
  if (strchr (g_uri_get_userinfo (uri) ?: "", '@'))
    return FALSE;
  if (g_str_equal (scheme, "file"))
    return path[0] == '/';
  return (g_str_equal (scheme, "http") || g_str_equal (scheme, "https")) && host && host[0];
}

static void
fail_address (const char *text, GError **error)
{
  g_autofree char *shown = g_strndup (text, strcspn (text, "?#"));

  /* There is no telling where the password of a malformed address ends. */
  if (strchr (text, '@'))
    slw_fail (
        error, SLW_ERROR_GAME_FILE,
        _("The feed’s address is not a valid URL. In a user name or password, write “/” as %%2F, “@” as %%40, “?” as %%3F and “#” as %%23."));
  else
    slw_fail (error, SLW_ERROR_GAME_FILE,
              _("“%s” is neither an http, https or file URL nor a local path."), shown);
}

char *
slw_typed_address (const char *text, const char *folder, GError **error)
{
  if (text[0] != '\0' && !slw_typed_is_url (text))
    {
      g_autofree char *path = g_canonicalize_filename (text, folder);

      return g_filename_to_uri (path, NULL, error);
    }

  g_autoptr (GUri) uri = g_uri_parse (text, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
  if (!uri || !is_fetchable (uri))
    {
      fail_address (text, error);
      return NULL;
    }
  return g_uri_to_string_partial (uri, G_URI_HIDE_FRAGMENT);
}

char *
slw_typed_dup_file_name (const char *uri)
{
  g_autofree char *path = NULL;

  if (!g_uri_split (uri, G_URI_FLAGS_ENCODED_QUERY | G_URI_FLAGS_PARSE_RELAXED, NULL, NULL, NULL,
                    NULL, &path, NULL, NULL, NULL))
    return NULL;
  return slw_path_check (slw_path_name (path), NULL) ? g_strdup (slw_path_name (path)) : NULL;
}
