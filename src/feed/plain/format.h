/* What each plain format provides. Private to feed/plain/. */
#pragma once

#include "feed/plain/listing.h"

/* @text has no BOM and is not blank. By the time it is read, it is known to be UTF-8. */
struct SlwPlainFormat
{
  const char *id;
  const char *names[3]; /* the manifest's usual names */
  gboolean by_platform; /* it lies at "<Platform>_Server/<Platform>_<name>" */
  gboolean has_notes;
  gboolean has_bom; /* in a new site */

  gboolean (*recognise) (GBytes *text); /* NULL for the format that takes any other text */
  gboolean (*read) (SlwListing *listing, GBytes *text, GError **error);
  void (*list_assets) (GBytes *text, GHashTable *assets); /* NULL if the format has none */

  /* @previous is the text of the draft's previous manifest, or empty. */
  gboolean (*write) (GString *out, SlwPlainDraft *draft, GBytes *previous, GError **error);
};

extern const SlwPlainFormat slw_format_abmd5, slw_format_filelist, slw_format_server_info,
    slw_format_version_config, slw_format_version_txt;

/* @manifest without its BOM. Text that is not UTF-8 is an error that names the line. */
GBytes *slw_plain_decode (GBytes *manifest, GError **error);

static inline SlwPlainFile *
slw_draft_file (const SlwPlainDraft *draft, guint number)
{
  return &g_array_index (draft->files, SlwPlainFile, number);
}
