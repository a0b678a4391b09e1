/* Adds a patch set to ServerInfo.xml or Patch.xml. The document is edited as a tree, so that other
 * game versions, other platforms and whatever else a studio keeps in it stay as they are. */
#include "core/error.h"
#include "core/path.h"
#include "feed/plain/server-info.h"
#include "feed/plain/spelling.h"

#include <glib/gi18n-lib.h>
#include <libxml/parser.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlDoc, xmlFreeDoc)

/* How the document that is being replaced names things. */
typedef struct
{
  char *set;
  char *md5;
  char *digest; /* an example, or NULL */
} Spelling;

static void
spelling_clear (Spelling *spelling)
{
  g_free (spelling->set);
  g_free (spelling->md5);
  g_free (spelling->digest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Spelling, spelling_clear)

static xmlAttr *
find_attribute (xmlNode *element, const char *name)
{
  for (xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
    if (slw_xml_name_is (attribute->name, name))
      return attribute;
  return NULL;
}

static char *
dup_attribute (xmlNode *element, const char *name)
{
  xmlAttr *attribute = find_attribute (element, name);
  xmlChar *value = attribute ? xmlGetProp (element, attribute->name) : NULL;
  char *copy = value ? g_strstrip (g_strdup ((const char *) value)) : NULL;

  xmlFree (value);
  return copy;
}

static gboolean
has_attribute (xmlNode *element, const char *name, const char *wanted)
{
  g_autofree char *value = dup_attribute (element, name);

  return g_strcmp0 (value, wanted) == 0;
}

static void
set_attribute (xmlNode *element, const char *name, const char *value)
{
  xmlAttr *attribute = find_attribute (element, name);

  xmlSetProp (element, attribute ? attribute->name : (const xmlChar *) name,
              (const xmlChar *) value);
}

static xmlNode *
add_element (xmlNode *parent, const char *name)
{
  return xmlNewChild (parent, NULL, (const xmlChar *) name, NULL);
}

static void
learn_spelling (Spelling *spelling,
                xmlNode *element) /* NOLINT(misc-no-recursion): depth is bounded */
{
  xmlAttr *md5 = slw_xml_name_is (element->name, "Files") ? find_attribute (element, "Md5") : NULL;

  if (!spelling->set && slw_xml_name_is_set (element->name))
    spelling->set = g_strdup ((const char *) element->name);
  if (!spelling->md5 && md5)
    {
      spelling->md5 = g_strdup ((const char *) md5->name);
      spelling->digest = dup_attribute (element, "Md5");
    }
  for (xmlNode *child = xmlFirstElementChild (element); child && !spelling->md5;
       child = xmlNextElementSibling (child))
    learn_spelling (spelling, child);
}

/* The previous manifest has been through the reader, so it is within the limits and has no DTD. */
static xmlDoc *
open_document (GBytes *previous, const char *name)
{
  gsize size;
  guint n_lines;
  const char *text = slw_xml_skip_space (previous, &size, &n_lines);

  if (size == 0)
    {
      text = slw_xml_name_is (name, "Patch.xml") ? "<Patches/>" : "<ServerInfo/>";
      size = strlen (text);
    }
  xmlInitParser ();
  return xmlReadMemory (text, (int) size, NULL, NULL,
                        XML_PARSE_NONET | XML_PARSE_IGNORE_ENC | XML_PARSE_NOBLANKS
                            | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
}

static xmlNode *
ensure_game_version (xmlNode *root, const char *version)
{
  for (xmlNode *child = xmlLastElementChild (root); child;
       child = xmlPreviousElementSibling (child))
    if (slw_xml_name_is (child->name, "GameVersion") && has_attribute (child, "Version", version))
      return child;

  xmlNode *element = add_element (root, "GameVersion");
  set_attribute (element, "Version", version);
  return element;
}

/* Clients read only the last set, so a new one starts with the files of the one before. */
static xmlNode *
ensure_set (xmlNode *game_version, const char *version, const Spelling *spelling)
{
  xmlNode *last = xmlLastElementChild (game_version);

  while (last && !slw_xml_name_is_set (last->name))
    last = xmlPreviousElementSibling (last);
  if (last && has_attribute (last, "Version", version))
    return last;

  xmlNode *set = add_element (game_version, spelling->set ? spelling->set : "Patches");
  if (last && last->children)
    xmlAddChildList (set, xmlDocCopyNodeList (last->doc, last->children));
  return set;
}

/* A player would get the files of a longer name too. That may be this platform's usual spelling or,
 * as with StandaloneWindows64, another platform. */
static gboolean
remove_platform (xmlNode *set, const char *platform, GError **error)
{
  for (xmlNode *file = xmlFirstElementChild (set), *next; file; file = next)
    {
      g_autofree char *listed = dup_attribute (file, "Platform");

      next = xmlNextElementSibling (file);
      if (!listed || listed[0] == '\0' || slw_xml_name_is (listed, platform))
        {
          xmlUnlinkNode (file);
          xmlFreeNode (file);
        }
      else if (slw_server_info_is_for (listed, platform))
        return slw_fail (
            error, SLW_ERROR_USAGE,
            _("The site’s files for “%s” would reach players on “%s” too. Give --platform as the manifest spells it."),
            listed, platform);
    }
  return TRUE;
}

/* The unescaped URL of the manifest's folder, with a final slash. */
static char *
dup_base_url (const char *feed, const char *manifest_name)
{
  g_autoptr (GUri) uri = g_uri_parse (feed, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
  g_autofree char *escaped = g_uri_to_string_partial (uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY);
  g_autofree char *url = g_uri_unescape_string (escaped, NULL);
  char *base = url ? url : escaped;
  char *name = (char *) slw_path_name (base);
  const char *suffix = strrchr (name, '.');

  if (g_str_equal (name, manifest_name) || (suffix && slw_xml_name_is (suffix, ".xml")))
    *name = '\0';
  return g_strconcat (base, g_str_has_suffix (base, "/") ? "" : "/", NULL);
}

static void
add_files (xmlNode *set, SlwPlainDraft *draft, const char *folder, const Spelling *spelling)
{
  g_autofree char *base = dup_base_url (draft->feed, draft->context.name);

  for (guint i = 0; i < draft->files->len; i++)
    {
      SlwPlainFile *file = slw_draft_file (draft, i);
      xmlNode *element = add_element (set, "Files");
      g_autofree char *digest = slw_spelling_write_digest (&file->digest, spelling->digest);
      char size[G_ASCII_DTOSTR_BUF_SIZE];

      file->place = g_strconcat (folder, "/", file->path, NULL);
      g_autofree char *url = g_strconcat (base, file->place, NULL);
      g_ascii_formatd (size, sizeof size, "%.9g", (float) ((double) file->size / 1024));

      set_attribute (element, "Name", file->path);
      set_attribute (element, "Url", url);
      set_attribute (element, "Platform", draft->context.platform);
      set_attribute (element, spelling->md5 ? spelling->md5 : "Md5", digest);
      set_attribute (element, "Size", size);
    }
}

static gboolean
check_draft (const SlwPlainDraft *draft, gboolean is_bare, GError **error)
{
  if (!draft->feed)
    return slw_fail (error, SLW_ERROR_USAGE,
                     _("This format lists whole URLs, so it needs a game file with the Feed."));
  if (!draft->context.game_version && !is_bare)
    return slw_fail (
        error, SLW_ERROR_USAGE,
        _("This format needs GameVersion in the game file: the version of the shipped game that the build patches."));
  if (!draft->context.platform)
    return slw_fail (error, SLW_ERROR_USAGE,
                     _("This format needs --platform, or Platform in the game file."));
  return slw_spelling_check_version (draft->version, FALSE, error);
}

gboolean
slw_server_info_write (GString *out, SlwPlainDraft *draft, GBytes *previous, GError **error)
{
  g_autoptr (xmlDoc) document = open_document (previous, draft->context.name);
  xmlNode *root = xmlDocGetRootElement (document);
  g_auto (Spelling) spelling = { 0 };

  if (!root)
    return slw_fail (error, SLW_ERROR_SITE, _("The manifest is not valid XML."));

  gboolean is_bare = slw_xml_name_is_set (root->name);
  if (!check_draft (draft, is_bare, error))
    return FALSE;

  const char *game_version = is_bare ? "" : draft->context.game_version;
  g_autofree char *folder =
      g_build_path ("/", draft->context.platform, game_version, draft->version, NULL);
  if (!slw_path_check (folder, error))
    return FALSE;

  learn_spelling (&spelling, root);
  xmlNode *set =
      is_bare ? root
              : ensure_set (ensure_game_version (root, game_version), draft->version, &spelling);
  if (!has_attribute (set, "Version", draft->version))
    xmlRemoveProp (find_attribute (set, "Des"));
  set_attribute (set, "Version", draft->version);
  if (draft->notes)
    set_attribute (set, "Des", draft->notes);
  if (!remove_platform (set, draft->context.platform, error))
    return FALSE;
  add_files (set, draft, folder, &spelling);

  xmlChar *text = NULL;
  int size = 0;
  xmlDocDumpFormatMemoryEnc (document, &text, &size, "utf-8", 1);
  g_string_append_len (out, (const char *) text, size);
  xmlFree (text);
  return TRUE;
}
