/* Checks and copies pieces in local files. Any thread. */
#pragma once

#include "core/progress.h"
#include "core/release.h"

/* The size of the buffers that these functions take: any chunk fits. */
#define SLW_PIECE_BUFFER_SIZE SLW_MAX_CHUNK_SIZE

/* As the expected quick digest of a piece that cannot be checked: take whatever is there. Real
 * quick digests are odd. */
#define SLW_QUICK_PRESUMED 2

/* Whether @data is @piece: by the quick digest if @quick knows it, else by the piece's own. A match
 * fills in @quick. */
gboolean slw_piece_check (const SlwPiece *piece, const guint8 *data, gsize size, guint64 *quick);

/* The same for @size bytes of @fd at @offset. A failed or cancelled read is a mismatch. */
gboolean slw_piece_check_at (const SlwPiece *piece, int fd, guint64 offset, guint64 size,
                             guint64 *quick, guint8 *buffer, SlwProgress *progress,
                             GCancellable *cancellable);

/* Hashes @size bytes of @fd at @offset with the kind that @digest has on entry. Returns FALSE if
 * they could not all be read. */
gboolean slw_hash_at (int fd, guint64 offset, guint64 size, SlwDigest *digest, guint64 *quick,
                      guint8 *buffer, SlwProgress *progress, GCancellable *cancellable);

/* Has the kernel copy a range, sharing blocks where the filesystem can. A source that ends early is
 * no error here: check what arrived. Sets errno. */
gboolean slw_fd_copy (int from, guint64 from_offset, int to, guint64 to_offset, guint64 size,
                      GCancellable *cancellable);

/* Lets those who may read the file run it, or nobody. Sets errno. */
gboolean slw_fd_set_executable (int fd, gboolean executable);

/* Whether the file is an ELF file or a script. */
gboolean slw_fd_is_program (int fd);
