#include "cli/cli.h"

#include "cli/bar.h"
#include "core/text.h"

G_GNUC_PRINTF (3, 0)
static void
print_line (FILE *stream, const char *prefix, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  g_autofree char *printable = slw_text_printable (text);
  g_autofree char *line = g_strconcat (prefix, printable, "\n", NULL);

  slw_bar_print_above (stream, line);
}

void
slw_cli_print (const SlwCli *cli, const char *format, ...)
{
  va_list arguments;

  if (cli->json)
    return;
  va_start (arguments, format);
  print_line (stdout, "", format, arguments);
  va_end (arguments);
}

void
slw_cli_warn (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  print_line (stderr, "slipway: ", format, arguments);
  va_end (arguments);
}

/* json-glib lets U+001F and the C1 controls through, and a terminal obeys the latter. */
static char *
escape_controls (const char *json)
{
  g_autofree char *valid = g_utf8_make_valid (json, -1);
  GString *escaped = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (g_unichar_iscntrl (character))
        g_string_append_printf (escaped, "\\u%04x", character);
      else
        g_string_append_unichar (escaped, character);
    }
  return g_string_free (escaped, FALSE);
}

void
slw_cli_print_result (SlwCli *cli)
{
  g_autoptr (JsonObject) result = g_steal_pointer (&cli->result);
  g_autoptr (JsonNode) root = NULL;
  g_autofree char *json = NULL;
  g_autofree char *escaped = NULL;

  if (!cli->json || result == NULL)
    return;
  root = json_node_init_object (json_node_alloc (), result);
  json = json_to_string (root, FALSE);
  escaped = escape_controls (json);
  puts (escaped);
  fflush (stdout);
}

JsonArray *
slw_cli_json_strings (const char *const *strings)
{
  JsonArray *array = json_array_new ();

  for (; *strings != NULL; strings++)
    json_array_add_string_element (array, *strings);
  return array;
}
