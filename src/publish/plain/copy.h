/* The files of a plain feed, on their way from a build into a site. Both functions block, and use
 * every core. @files are SlwPlainFile, and the descriptors are of folders. */
#pragma once

#include "core/progress.h"
#include "feed/plain/plain.h"

/* Fills in the digests, of the kind that each already names. */
gboolean slw_plain_hash_files (int build, GArray *files, SlwProgress *progress,
                               GCancellable *cancellable, GError **error);

/* Copies the files that @site lacks or holds otherwise, and sets their places in @copied. The
 * others keep their times, and so their ETags. Nothing in the site changes until every copy is
 * whole. */
gboolean slw_plain_copy_files (int build, int site, GArray *files, gboolean *copied,
                               GPtrArray *remarks, SlwProgress *progress, GCancellable *cancellable,
                               GError **error);
