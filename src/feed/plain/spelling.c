#include "feed/plain/spelling.h"

#include "core/error.h"

#include <glib/gi18n-lib.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"

static gboolean
consists_of (const char *text, const char *characters)
{
  return text[0] != '\0' && text[strspn (text, characters)] == '\0';
}

gboolean
slw_spelling_read_digest (const char *text, SlwDigest *digest)
{
  char hex[2 * SLW_DIGEST_MAX_LENGTH + 1];
  gsize length = 0;

  /* .NET's BitConverter puts a dash between all bytes. With fewer, it is a GUID, and so a tag. */
  gboolean dashed = strnlen (text, 3) == 3 && text[2] == '-';
  for (gsize i = 0; text[i] != '\0'; i++)
    {
      if (dashed && i % 3 == 2 && text[i] == '-')
        continue;
      if (length == sizeof hex - 1)
        return FALSE;
      hex[length++] = text[i];
    }
  hex[length] = '\0';
  return slw_digest_from_hex (hex, digest);
}

char *
slw_spelling_write_digest (const SlwDigest *digest, const char *example)
{
  SlwDigest ignored;
  gboolean imitate = example && slw_spelling_read_digest (example, &ignored);
  const char *digits = imitate && strpbrk (example, "ABCDEF") ? "0123456789ABCDEF" : HEX_DIGITS;
  GString *hex = g_string_new (NULL);

  for (gsize i = 0; i < slw_digest_length (digest->kind); i++)
    {
      if (i > 0 && imitate && example[2] == '-')
        g_string_append_c (hex, '-');
      g_string_append_c (hex, digits[digest->bytes[i] >> 4]);
      g_string_append_c (hex, digits[digest->bytes[i] & 15]);
    }
  return g_string_free (hex, FALSE);
}

gboolean
slw_spelling_is_number (const char *text)
{
  return consists_of (text, G_CSET_DIGITS);
}

gboolean
slw_spelling_is_tag (const char *text)
{
  const char *version = text + (g_ascii_tolower (text[0]) == 'v' || text[0] == '-');
  gsize major = strspn (version, G_CSET_DIGITS);

  if (major > 0 && consists_of (version, G_CSET_DIGITS "._-+:/ TZ"))
    return TRUE;
  if (major > 0 && version[major] == '.' && g_ascii_isdigit (version[major + 1]))
    return TRUE;
  return (strlen (text) >= 7 && consists_of (text, HEX_DIGITS "-")) || g_str_has_suffix (text, "=");
}

gboolean
slw_spelling_check_version (const char *version, gboolean fraction, GError **error)
{
  const char *pattern = fraction ? "^(0|[1-9][0-9]{0,14})(\\.[0-9]{1,9})?$" : "^(0|[1-9][0-9]*)$";
  gboolean fits = version && g_regex_match_simple (pattern, version, G_REGEX_DOLLAR_ENDONLY, 0);

  if (!version)
    return slw_fail (error, SLW_ERROR_USAGE, _("This format needs a version."));
  if (fraction && !fits)
    return slw_fail (
        error, SLW_ERROR_USAGE,
        _("This format’s in-game clients cannot read the version “%s”. Use a number, such as 1.4."),
        version);
  if (!fraction && !(fits && g_ascii_string_to_unsigned (version, 10, 0, G_MAXINT32, NULL, NULL)))
    return slw_fail (
        error, SLW_ERROR_USAGE,
        _("This format’s in-game clients cannot read the version “%s”. Use a whole number, such as 14."),
        version);
  return TRUE;
}

const char *
slw_spelling_find_member (JsonObject *object, const char *name)
{
  JsonObjectIter members;
  const char *spelled;

  if (json_object_has_member (object, name))
    return name;
  json_object_iter_init (&members, object);
  while (json_object_iter_next (&members, &spelled, NULL))
    if (g_ascii_strcasecmp (spelled, name) == 0)
      return spelled;
  return name;
}

JsonObject *
slw_spelling_read_head (GBytes *text, const char *list_name)
{
  JsonObject *head = slw_json_parse_rows (text, list_name, SLW_MAX_FILES, NULL, NULL, NULL);

  return head ? head : json_object_new ();
}

/* To a client that compares numbers, 1.10 comes before 1.9. */
static void
remark_unless_higher (SlwPlainDraft *draft, double previous)
{
  char shown[G_ASCII_DTOSTR_BUF_SIZE];

  if (g_ascii_strtod (draft->version, NULL) <= previous)
    g_ptr_array_add (
        draft->remarks,
        g_strdup_printf (
            _("As a number, the version %s is not above the site’s %s, so in-game clients may not update."),
            draft->version, g_ascii_formatd (shown, sizeof shown, "%.15g", previous)));
}

gboolean
slw_spelling_write_version (GString *out, JsonObject *head, const char *name, SlwPlainDraft *draft,
                            gboolean fraction, GError **error)
{
  const char *version = draft->version;
  const char *spelled = slw_spelling_find_member (head, name);
  JsonNode *node = json_object_get_member (head, spelled);
  gboolean as_string = version && node && json_node_get_value_type (node) == G_TYPE_STRING;

  if (!as_string && !slw_spelling_check_version (version, fraction, error))
    return FALSE;
  if (!as_string && node && JSON_NODE_HOLDS_VALUE (node))
    remark_unless_higher (draft, json_node_get_double (node));

  g_autofree char *value = as_string ? slw_json_quote (version) : g_strdup (version);
  g_string_append_printf (out, "\"%s\":%s", spelled, value);
  return TRUE;
}

void
slw_spelling_write_rest (GString *out, JsonObject *head, const char *const *known)
{
  JsonObjectIter members;
  const char *name;
  JsonNode *node;

  for (; *known; known++)
    {
      g_autofree char *spelled = g_strdup (slw_spelling_find_member (head, *known));

      json_object_remove_member (head, spelled);
    }

  json_object_iter_init_ordered (&members, head);
  while (json_object_iter_next_ordered (&members, &name, &node))
    {
      g_autofree char *key = slw_json_quote (name);
      g_autofree char *value = json_to_string (node, FALSE);

      g_string_append_printf (out, ",%s:%s", key, value);
    }
  g_string_append_c (out, '}');
}
