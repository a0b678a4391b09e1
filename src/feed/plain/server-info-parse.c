/* Streams ServerInfo.xml or Patch.xml through libxml2. A tree of it would take a kilobyte a row,
 * and most of its rows are of earlier patch sets. */
#include "core/error.h"
#include "feed/plain/server-info.h"

#include <glib/gi18n-lib.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>

#define BLOCK_SIZE 65536
/* SAX2 gives each attribute as its name, prefix, namespace, and the two ends of its value. */
#define ATTRIBUTE_FIELDS 5

typedef enum
{
  IN_DOCUMENT,
  IN_ROOT,
  IN_GAME_VERSION,
  IN_SET,
  IN_OTHER,
} Place;

typedef struct
{
  SlwServerInfo *info;
  const char *game_version;
  xmlParserCtxt *context;
  guint lines_skipped;
  Place places[SLW_XML_MAX_DEPTH + 1];
  guint depth;
  gboolean wanted; /* the current game version is */
  const xmlChar **attributes;
  int n_attributes;
  GError *error;
} Parser;

gboolean
slw_xml_name_is (const void *name, const char *wanted)
{
  return g_ascii_strcasecmp (name, wanted) == 0;
}

gboolean
slw_xml_name_is_set (const void *name)
{
  return slw_xml_name_is (name, "Patches") || slw_xml_name_is (name, "Pathces");
}

const char *
slw_xml_skip_space (GBytes *text, gsize *size, guint *n_lines)
{
  const char *data = g_bytes_get_data (text, size);

  for (*n_lines = 0; *size > 0 && g_ascii_isspace (*data); data++, (*size)--)
    *n_lines += *data == '\n';
  return data;
}

/* libxml2 takes quadratic time over one element's attributes, before any callback could stop it. */
static gboolean
check_limits (const char *text, gsize size, GError **error)
{
  guint n_elements = 0;
  guint n_attributes = 0;
  char previous = '\0';

  for (gsize i = 0; i < size; i++)
    {
      char c = text[i];

      if (previous == '<')
        {
          n_elements += c != '/' && c != '?';
          n_attributes = 0;
        }
      else if (previous == '=' && (c == '"' || c == '\'')
               && ++n_attributes > SLW_XML_MAX_ATTRIBUTES)
        return slw_fail (error, SLW_ERROR_TOO_LARGE,
                         _("An element of the manifest has more than %'u attributes."),
                         SLW_XML_MAX_ATTRIBUTES);
      if ((guchar) c > ' ')
        previous = c;
    }
  if (n_elements > SLW_XML_MAX_ELEMENTS)
    return slw_fail (error, SLW_ERROR_TOO_LARGE, _("The manifest has more than %'u elements."),
                     SLW_XML_MAX_ELEMENTS);
  return TRUE;
}

static guint
get_line (const Parser *parser)
{
  return parser->lines_skipped + xmlSAX2GetLineNumber (parser->context);
}

/* Trimmed, or NULL if it is missing or empty. */
static const char *
keep_attribute (const Parser *parser, const char *name)
{
  for (gsize i = 0; i < (gsize) parser->n_attributes; i++)
    {
      const xmlChar **fields = parser->attributes + i * ATTRIBUTE_FIELDS;

      if (!slw_xml_name_is (fields[0], name))
        continue;

      /* With entity expansion off, libxml2 leaves this one reference in a value. */
      g_autoptr (GString) value =
          g_string_new_len ((const char *) fields[3], fields[4] - fields[3]);
      g_auto (GStrv) parts = g_strsplit (g_strstrip (value->str), "&#38;", -1);
      g_autofree char *plain = g_strjoinv ("&", parts);
      return plain[0] != '\0' ? g_string_chunk_insert (parser->info->strings, plain) : NULL;
    }
  return NULL;
}

static Place
start_game_version (Parser *parser)
{
  GPtrArray *versions = parser->info->versions;
  const char *version = keep_attribute (parser, "Version");

  if (!version)
    slw_fail_line (&parser->error, get_line (parser), _("<GameVersion> has no Version."));
  else if (versions->len == SLW_XML_MAX_GAME_VERSIONS)
    slw_fail (&parser->error, SLW_ERROR_TOO_LARGE,
              _("The manifest has more than %'u game versions."), SLW_XML_MAX_GAME_VERSIONS);
  else
    {
      if (!g_ptr_array_find_with_equal_func (versions, version, g_str_equal, NULL))
        g_ptr_array_add (versions, (char *) version);
      parser->wanted =
          g_str_equal (version, parser->game_version ? parser->game_version : versions->pdata[0]);
    }
  return IN_GAME_VERSION;
}

static Place
start_set (Parser *parser)
{
  SlwPatchSet *set = &parser->info->set;
  SlwNote earlier = { .version = set->version, .text = set->note };

  if (!parser->wanted)
    return IN_SET;
  if (earlier.text)
    g_array_append_val (set->history, earlier);
  set->version = keep_attribute (parser, "Version");
  set->note = keep_attribute (parser, "Des");
  g_array_set_size (set->files, 0);
  return IN_SET;
}

static Place
start_file (Parser *parser)
{
  if (parser->wanted)
    {
      SlwPatchFile file = {
        .line = get_line (parser),
        .name = keep_attribute (parser, "Name"),
        .url = keep_attribute (parser, "Url"),
        .platform = keep_attribute (parser, "Platform"),
        .md5 = keep_attribute (parser, "Md5"),
        .size = keep_attribute (parser, "Size"),
      };

      g_array_append_val (parser->info->set.files, file);
    }
  return IN_OTHER;
}

/* Elements of a studio's own are passed over, except where a file could be lost that way. */
static Place
enter (Parser *parser, Place place, const xmlChar *name)
{
  if (place == IN_DOCUMENT && slw_xml_name_is (name, "ServerInfo"))
    return IN_ROOT;
  if (place == IN_DOCUMENT && slw_xml_name_is_set (name))
    {
      parser->wanted = TRUE;
      return start_set (parser);
    }
  if (place == IN_ROOT && slw_xml_name_is (name, "GameVersion"))
    return start_game_version (parser);
  if (place == IN_GAME_VERSION && slw_xml_name_is_set (name))
    return start_set (parser);
  if (place == IN_SET && slw_xml_name_is (name, "Files"))
    return start_file (parser);

  if (place == IN_DOCUMENT || place == IN_SET || slw_xml_name_is (name, "Files"))
    slw_fail_line (&parser->error, get_line (parser), _("<%s> does not belong here."), name);
  return IN_OTHER;
}

static void
on_start (void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
          int n_namespaces, const xmlChar **namespaces, int n_attributes, int n_defaulted,
          const xmlChar **attributes)
{
  Parser *parser = data;

  parser->attributes = attributes;
  parser->n_attributes = n_attributes;
  if (!parser->error && parser->depth == SLW_XML_MAX_DEPTH)
    slw_fail (&parser->error, SLW_ERROR_TOO_LARGE, _("Line %u is nested more than %u levels deep."),
              get_line (parser), SLW_XML_MAX_DEPTH);
  if (!parser->error)
    {
      Place place = enter (parser, parser->places[parser->depth], name);

      parser->places[++parser->depth] = place;
    }
  if (parser->error)
    xmlStopParser (parser->context);
}

static void
on_end (void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
  Parser *parser = data;

  if (!parser->error)
    parser->depth--;
}

/* No manifest needs a document type, and without one there are no entities to expand or fetch. */
static void
on_document_type (void *data, const xmlChar *name, const xmlChar *external, const xmlChar *system)
{
  Parser *parser = data;

  if (!parser->error)
    slw_fail_line (&parser->error, get_line (parser), _("A manifest may not have a DOCTYPE."));
  xmlStopParser (parser->context);
}

static int
read_block (void *rest, char *buffer, int size)
{
  return (int) g_input_stream_read (rest, buffer, size, NULL, NULL);
}

/* libxml2 2.12 made the error const. */
#if LIBXML_VERSION >= 21200
typedef const xmlError XmlError;
#else
typedef xmlError XmlError;
#endif

static void
on_error (void *data, XmlError *cause)
{
  Parser *parser = data;

  if (!parser->error && cause->level == XML_ERR_FATAL)
    {
      g_autofree char *message = g_strstrip (g_strdup (cause->message ? cause->message : ""));

      slw_fail_line (&parser->error, parser->lines_skipped + cause->line,
                     _("The XML is malformed: %s"), message);
    }
}

void
slw_server_info_free (SlwServerInfo *info)
{
  g_ptr_array_unref (info->versions);
  g_array_unref (info->set.files);
  g_array_unref (info->set.history);
  g_string_chunk_free (info->strings);
  g_free (info);
}

SlwServerInfo *
slw_server_info_parse (GBytes *text, const char *game_version, GError **error)
{
  g_autoptr (SlwServerInfo) info = g_new0 (SlwServerInfo, 1);
  Parser parser = { .info = info, .game_version = game_version };
  xmlSAXHandler handler = {
    .initialized = XML_SAX2_MAGIC,
    .startElementNs = on_start,
    .endElementNs = on_end,
    .internalSubset = on_document_type,
    .serror = on_error,
  };
  gsize size;
  const char *data = slw_xml_skip_space (text, &size, &parser.lines_skipped);

  info->versions = g_ptr_array_new ();
  info->set.files = g_array_new (FALSE, FALSE, sizeof (SlwPatchFile));
  info->set.history = g_array_new (FALSE, FALSE, sizeof (SlwNote));
  info->strings = g_string_chunk_new (BLOCK_SIZE);
  if (!check_limits (data, size, error))
    return NULL;

  g_autoptr (GInputStream) rest = g_memory_input_stream_new_from_data (data, (gssize) size, NULL);
  xmlInitParser ();
  parser.context =
      xmlCreateIOParserCtxt (&handler, &parser, read_block, NULL, rest, XML_CHAR_ENCODING_NONE);
  if (!parser.context)
    g_error ("libxml2 is out of memory");

  /* .NET declares UTF-16 in text that it wrote to a string, however that was saved later. */
  xmlCtxtUseOptions (parser.context, XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
  if (xmlParseDocument (parser.context) != 0 && !parser.error)
    slw_fail (&parser.error, SLW_ERROR_FEED_INVALID, _("The manifest is not valid XML."));
  xmlFreeParserCtxt (parser.context);

  if (!parser.error)
    return g_steal_pointer (&info);
  g_propagate_error (error, parser.error);
  return NULL;
}
