/* Gathers a manifest's rows into a release, under the rules that all plain formats share. Errors
 * name the line. */
#pragma once

#include "feed/json.h"
#include "feed/plain/plain.h"

typedef struct
{
  const SlwPlainContext *context;
  SlwRelease *release; /* not sealed */
  GHashTable *numbers; /* from a path to its file's number */
} SlwListing;

typedef struct
{
  guint line;
  const char *path; /* as the manifest spells it */
  SlwDigest digest;
  const char *tag;     /* in place of a digest, or NULL */
  guint64 size;        /* may be unknown */
  guint64 estimate;    /* or 0 */
  const char *address; /* escaped; NULL if the file lies at its path */
} SlwEntry;

SlwListing *slw_listing_new (const SlwPlainContext *context, const char *manifest_name);
void slw_listing_free (SlwListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwListing, slw_listing_free)

/* Adds a file. A repeat of an earlier entry, and an entry for the manifest itself, add nothing. */
gboolean slw_listing_add (SlwListing *listing, const SlwEntry *entry, GError **error);

/* Reads a JSON manifest's version, and gives @read_row each row of its list with @listing. */
gboolean slw_listing_read_json (SlwListing *listing, GBytes *text, const char *list_name,
                                const char *version_name, SlwJsonRowFunc read_row, GError **error);

/* Sets SLW_ERROR_FEED_INVALID with a sentence about @line, and returns FALSE. */
gboolean slw_fail_line (GError **error, guint line, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Puts @line before the message of an error that is already set, and returns FALSE. */
gboolean slw_blame_line (GError **error, guint line);
