/* The parts of the server-info format. Private to feed/plain/server-info*.c. */
#pragma once

#include "feed/plain/format.h"

#define SLW_XML_MAX_DEPTH 16
#define SLW_XML_MAX_ELEMENTS SLW_MAX_FILES
#define SLW_XML_MAX_ATTRIBUTES 32
#define SLW_XML_MAX_GAME_VERSIONS 10000

/* A <Files> element. What it lacks is NULL. */
typedef struct
{
  guint line;
  const char *name;
  const char *url;
  const char *platform;
  const char *md5;
  const char *size;
} SlwPatchFile;

/* The last patch set of a game version. */
typedef struct
{
  const char *version; /* or NULL */
  const char *note;    /* or NULL */
  GArray *files;       /* SlwPatchFile */
  GArray *history;     /* SlwNote: of the sets before it, oldest first */
} SlwPatchSet;

typedef struct
{
  GPtrArray *versions; /* every game version, in order */
  SlwPatchSet set;     /* of the wanted game version; empty if it has none */
  GStringChunk *strings;
} SlwServerInfo;

/* Streams @text, and keeps only what belongs to @game_version, or with NULL to the first one. */
SlwServerInfo *slw_server_info_parse (GBytes *text, const char *game_version, GError **error);
void slw_server_info_free (SlwServerInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwServerInfo, slw_server_info_free)

/* Whether an element or attribute is called @wanted, in any case. */
gboolean slw_xml_name_is (const void *name, const char *wanted);
gboolean slw_xml_name_is_set (const void *name);

/* Whether a player on @platform takes a file that is @listed for one. NULL stands for any. */
gboolean slw_server_info_is_for (const char *listed, const char *platform);

/* @text from its first "<", before which libxml2 allows nothing, and the lines that this skips. */
const char *slw_xml_skip_space (GBytes *text, gsize *size, guint *n_lines);

gboolean slw_server_info_write (GString *out, SlwPlainDraft *draft, GBytes *previous,
                                GError **error);
