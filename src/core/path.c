#include "core/path.h"

#include "core/error.h"
#include "core/text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static gboolean
name_is (const char *name, gsize length, const char *other)
{
  return length == strlen (other) && g_ascii_strncasecmp (name, other, length) == 0;
}

/* FAT and exFAT drop a name's trailing dots, so ".slipway." is the state folder there. */
static gboolean
is_state_folder (const char *name, gsize length)
{
  while (length > 0 && (name[length - 1] == '.' || name[length - 1] == ' '))
    length--;

  return name_is (name, length, SLW_STATE_FOLDER);
}

/* These return the reason for a refusal, or NULL. */
static const char *
judge_characters (const char *text)
{
  const guchar *at = (const guchar *) text;
  guchar seen = 0;

  for (; *at != '\0'; at++)
    {
      if (*at < 0x20 || *at == 0x7f || (*at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0))
        return _("it has a control character");
      if (*at == '\\')
        return _("it has a backslash");
      seen |= *at;
    }

  if (seen >= 0x80 && !g_utf8_validate (text, -1, NULL))
    return _("it is not UTF-8");
  if (at - (const guchar *) text > SLW_MAX_PATH_LENGTH)
    return _("it is too long");
  if (text[0] == '\0')
    return _("it is empty");
  if (text[0] == '/')
    return _("it is absolute");
  if (g_ascii_isalpha (text[0]) && text[1] == ':')
    return _("it starts with a drive letter");

  return NULL;
}

static const char *
judge_name (const char *name, gsize length)
{
  if (length > SLW_MAX_NAME_LENGTH)
    return _("it is too long");
  if (length > 0 && name[0] != '.')
    return NULL;
  if (length == 0 || name_is (name, length, "."))
    return _("it has an empty name");
  if (name_is (name, length, ".."))
    return _("it leads out of its folder");
  if (is_state_folder (name, length))
    return _("it enters the launcher’s own folder");

  return NULL;
}

static const char *
judge_path (const char *path)
{
  const char *reason = judge_characters (path);

  for (const char *name = path; reason == NULL; name++)
    {
      gsize length = strcspn (name, "/");

      reason = judge_name (name, length);
      name += length;
      if (*name == '\0')
        break;
    }

  return reason;
}

/* ".." is taken only at the start, where it climbs the link's own folders, which are real. Later
 * it could climb from wherever another link had led. */
static const char *
judge_target (const char *path, const char *target)
{
  const char *reason = judge_characters (target);
  g_auto (GStrv) names = g_strsplit (target, "/", -1);
  guint may_climb = 0;

  for (const char *at = path; *at != '\0'; at++)
    may_climb += *at == '/';

  for (char **name = names; reason == NULL && *name != NULL; name++)
    if (may_climb > 0 && g_str_equal (*name, ".."))
      may_climb--;
    else if (**name != '\0' && !g_str_equal (*name, "."))
      {
        may_climb = 0;
        reason = judge_name (*name, strlen (*name));
      }

  return reason;
}

static char *
quote (const char *text)
{
  g_autofree char *start = g_strndup (text, SLW_MAX_NAME_LENGTH);
  g_autofree char *printable = slw_text_printable (start);

  return g_strdelimit (g_steal_pointer (&printable), "\n\t", ' ');
}

gboolean
slw_path_check (const char *path, GError **error)
{
  const char *reason = judge_path (path);
  g_autofree char *shown = NULL;

  if (reason == NULL)
    return TRUE;

  shown = quote (path);
  return slw_fail (error, SLW_ERROR_UNSAFE_PATH, _("The path “%s” is not allowed: %s"), shown,
                   reason);
}

gboolean
slw_path_check_link (const char *path, const char *target, GError **error)
{
  const char *reason = judge_target (path, target);
  g_autofree char *shown = NULL;

  if (reason == NULL)
    return TRUE;

  shown = quote (target);
  return slw_fail (error, SLW_ERROR_UNSAFE_PATH, _("The link “%s” may not point to “%s”: %s"), path,
                   shown, reason);
}

const char *
slw_path_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

gboolean
slw_path_is_below (const char *path, const char *folder)
{
  return path != NULL && g_str_has_prefix (path, folder) && path[strlen (folder)] == '/';
}

char *
slw_path_to_address (const char *path)
{
  return g_uri_escape_string (path, "/", FALSE);
}

gboolean
slw_head_is_program (const guint8 *head, gsize size)
{
  return (size >= 4 && memcmp (head, "\177ELF", 4) == 0)
         || (size >= 2 && memcmp (head, "#!", 2) == 0);
}
