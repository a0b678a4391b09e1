/* The one serialiser of releases, for indexes, ledgers and journals, and the objects of a native
 * site that carry an index. No I/O. Readers take untrusted bytes. */
#pragma once

#include "core/release.h"

/* Bounds an index, compressed or not. */
#define SLW_MAX_INDEX_SIZE (1024 * 1024 * 1024)

/* Stores all of a sealed release of any format, but its id and what is marked as not stored. */
GBytes *slw_index_write (const SlwRelease *release);

/* Returns a sealed release whose index is @index and whose id is @id. */
SlwRelease *slw_index_read (GBytes *index, const SlwDigest *id, GError **error);

/* Reads an index object, whose digest the caller has checked to be @id. */
SlwRelease *slw_index_read_object (GBytes *object, const SlwDigest *id, GError **error);

/* Reads a patch object, whose digest the caller has checked: the index of release @id as a
 * difference from @base's, and the patch frames between the two. The result has base and patches.
 */
SlwRelease *slw_index_read_patch (GBytes *object, SlwRelease *base, const SlwDigest *id,
                                  GError **error);

/* The objects that those two read. Both releases have their index, and @patches are SlwSource. */
GBytes *slw_index_write_object (const SlwRelease *release);
GBytes *slw_index_write_patch (const SlwRelease *release, const SlwRelease *base,
                               const GArray *patches);

/* The addresses of the packs that a patch object's frames lie in. It needs no base. */
GStrv slw_index_list_patch_packs (GBytes *object, GError **error);
