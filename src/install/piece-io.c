#include "install/piece-io.h"

#include "core/folder.h"
#include "core/path.h"

#include <errno.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define SHARED_BLOCK_SIZE 4096
#define COPY_STEP ((guint64) 64 * 1024 * 1024)
/* Small enough to be hashed while it is still in the processor's cache. */
#define STREAM_BLOCK_SIZE ((guint64) 256 * 1024)

static gboolean
knows_quick (guint64 quick)
{
  return quick != 0 && quick != SLW_QUICK_PRESUMED;
}

static gboolean
settle (const SlwPiece *piece, const SlwDigest *digest, guint64 actual, guint64 *quick)
{
  if (knows_quick (*quick))
    return actual == *quick;

  if (slw_digest_is_checkable (&piece->digest) ? !slw_digest_equal (digest, &piece->digest)
                                               : *quick != SLW_QUICK_PRESUMED)
    return FALSE;

  *quick = actual;
  return TRUE;
}

gboolean
slw_piece_check (const SlwPiece *piece, const guint8 *data, gsize size, guint64 *quick)
{
  SlwDigest digest = { 0 };

  if (!knows_quick (*quick) && slw_digest_is_checkable (&piece->digest))
    digest = slw_digest_compute (piece->digest.kind, data, size);

  return settle (piece, &digest, slw_quick_digest (data, size), quick);
}

gboolean
slw_hash_at (int fd, guint64 offset, guint64 size, SlwDigest *digest, guint64 *quick,
             guint8 *buffer, SlwProgress *progress, GCancellable *cancellable)
{
  g_autoptr (SlwHasher) hasher = slw_hasher_new (digest->kind);

  for (guint64 done = 0; done < size; done += STREAM_BLOCK_SIZE)
    {
      gsize count = MIN (size - done, STREAM_BLOCK_SIZE);

      if (g_cancellable_is_cancelled (cancellable)
          || slw_fd_read_at (fd, buffer, count, offset + done) != (gssize) count)
        return FALSE;
      slw_hasher_update (hasher, buffer, count);
      slw_progress_advance (progress, count);
    }

  *digest = slw_hasher_finish (hasher, quick);
  return TRUE;
}

gboolean
slw_piece_check_at (const SlwPiece *piece, int fd, guint64 offset, guint64 size, guint64 *quick,
                    guint8 *buffer, SlwProgress *progress, GCancellable *cancellable)
{
  SlwDigest digest = { .kind = knows_quick (*quick) ? SLW_DIGEST_NONE : piece->digest.kind };
  guint64 actual;

  if (size > SLW_PIECE_BUFFER_SIZE)
    return slw_hash_at (fd, offset, size, &digest, &actual, buffer, progress, cancellable)
           && settle (piece, &digest, actual, quick);

  slw_progress_advance (progress, size);
  return slw_fd_read_at (fd, buffer, size, offset) == (gssize) size
         && slw_piece_check (piece, buffer, size, quick);
}

/* Filesystems share whole blocks only, and take a range that is not aligned as a plain copy. */
static gsize
choose_step (guint64 from_offset, guint64 to_offset, guint64 size)
{
  guint64 misalignment = to_offset % SHARED_BLOCK_SIZE;

  if (from_offset % SHARED_BLOCK_SIZE != misalignment || size < STREAM_BLOCK_SIZE)
    return MIN (size, COPY_STEP);
  if (misalignment > 0)
    return SHARED_BLOCK_SIZE - misalignment;

  return MIN (size - size % SHARED_BLOCK_SIZE, COPY_STEP);
}

gboolean
slw_fd_copy (int from, guint64 from_offset, int to, guint64 to_offset, guint64 size,
             GCancellable *cancellable)
{
  while (size > 0 && !g_cancellable_is_cancelled (cancellable))
    {
      gsize step = choose_step (from_offset, to_offset, size);
      off_t in = (off_t) from_offset;
      off_t out = (off_t) to_offset;
      gssize count = TEMP_FAILURE_RETRY (copy_file_range (from, &in, to, &out, step, 0));

      if (count < 0
          && (errno == EXDEV || errno == EOPNOTSUPP || errno == ENOSYS || errno == EINVAL))
        count = lseek (to, out, SEEK_SET) < 0 ? -1 : sendfile (to, from, &in, step);
      if (count <= 0)
        return count == 0;

      from_offset += count;
      to_offset += count;
      size -= count;
    }

  return TRUE;
}

gboolean
slw_fd_set_executable (int fd, gboolean executable)
{
  struct stat info;
  mode_t mode;

  if (fstat (fd, &info) < 0)
    return FALSE;
  if (((info.st_mode & S_IXUSR) != 0) == executable)
    return TRUE;

  mode = info.st_mode & 0666;
  return fchmod (fd, executable ? mode | S_IXUSR | (mode & 0444) >> 2 : mode) == 0;
}

gboolean
slw_fd_is_program (int fd)
{
  guint8 head[SLW_PROGRAM_HEAD_SIZE];
  gssize size = slw_fd_read_at (fd, head, sizeof head, 0);

  return size > 0 && slw_head_is_program (head, size);
}
