#include "publish/draft.h"

#include "core/error.h"
#include "publish/split.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>

SlwAudience
slw_draft_get_audience (const SlwDraft *draft, const char *path)
{
  const GPtrArray *components = draft->rules->components;
  SlwAudience audience = 0;

  /* Past 64, components share bits. That mixes some frames, and is still correct. */
  for (guint i = 0; i < components->len; i++)
    if (slw_globs_match (((const SlwComponent *) components->pdata[i])->paths, path))
      audience |= (SlwAudience) 1 << (i % 64);
  return audience;
}

guint32
slw_draft_find (const SlwDraft *draft, const SlwDigest *digest)
{
  /* A piece's number, plus one so that it is not NULL. */
  return GPOINTER_TO_UINT (g_hash_table_lookup (draft->firsts, digest)) - 1;
}

static void
describe_piece (SlwDraft *draft, guint32 number, SlwDraftPiece piece)
{
  SlwDigest *digest = &slw_release_piece (draft->release, number)->digest;
  guint32 first = slw_draft_find (draft, digest);

  piece.repeats = first != SLW_NONE;
  draft->pieces[number] = piece;
  if (!piece.repeats)
    g_hash_table_insert (draft->firsts, digest, GUINT_TO_POINTER (number + 1));
  else if (piece.audience == 0)
    draft->pieces[first].audience = 0;
  else if (draft->pieces[first].audience != 0)
    draft->pieces[first].audience |= piece.audience;
}

static void
describe_pieces (SlwDraft *draft)
{
  const SlwRelease *release = draft->release;

  draft->pieces = g_new (SlwDraftPiece, release->pieces->len);
  for (guint32 i = 0; i < release->files->len; i++)
    {
      const SlwFile *file = slw_release_file (release, i);
      SlwDraftPiece piece = { .file = i, .audience = slw_draft_get_audience (draft, file->path) };

      for (guint32 n = file->first_piece; n < file->first_piece + file->n_pieces; n++)
        {
          describe_piece (draft, n, piece);
          piece.offset += slw_release_piece (release, n)->size;
        }
    }
}

SlwDraft *
slw_draft_new (const SlwBuild *build, SlwRules *rules, SlwProgress *progress,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (SlwDraft) draft = g_new0 (SlwDraft, 1);

  draft->release = slw_release_new ();
  draft->release->chunker = slw_chunker_default ();
  draft->release->rules = slw_release_keep (draft->release, rules->text);
  draft->rules = rules;
  draft->firsts = g_hash_table_new (slw_digest_hash, slw_digest_equal);
  draft->progress = progress;
  draft->cancellable = cancellable;
  draft->n_workers = g_get_num_processors ();
  draft->cursors = g_new (SlwCursor, draft->n_workers);
  for (guint i = 0; i < draft->n_workers; i++)
    draft->cursors[i] = SLW_CURSOR_INIT (build->root);

  if (!slw_split_build (draft, build, error) || !slw_release_seal (draft->release, error))
    return NULL;

  describe_pieces (draft);
  return g_steal_pointer (&draft);
}

void
slw_draft_free (SlwDraft *draft)
{
  for (guint i = 0; i < draft->n_workers; i++)
    slw_cursor_clear (&draft->cursors[i]);
  g_free (draft->cursors);
  g_hash_table_unref (draft->firsts);
  g_free (draft->pieces);
  slw_release_unref (draft->release);
  g_free (draft);
}

void
slw_draft_add_yield (const SlwDraft *draft, SlwSource *frame, guint32 piece)
{
  /* The array doubles whenever its length reaches a power of two. */
  if ((frame->n_yields & (frame->n_yields - 1)) == 0)
    frame->yields = g_renew (SlwYield, frame->yields, MAX ((gsize) 2 * frame->n_yields, 1));

  frame->encoding = SLW_ENCODING_ZSTD;
  frame->yields[frame->n_yields++] = (SlwYield){ .piece = piece, .offset = frame->decoded_size };
  frame->decoded_size += slw_release_piece (draft->release, piece)->size;
}

static gboolean
read_piece (const SlwDraft *draft, guint32 number, guint worker, guint8 *buffer, GError **error)
{
  const SlwPiece *piece = slw_release_piece (draft->release, number);
  const char *path = slw_release_file (draft->release, draft->pieces[number].file)->path;
  g_auto (SlwFd) fd = slw_cursor_open (&draft->cursors[worker], path, O_RDONLY, 0);
  gssize size =
      fd < 0 ? -1 : slw_fd_read_at (fd, buffer, piece->size, draft->pieces[number].offset);
  SlwDigest found;

  if (size < 0)
    return slw_fail_errno (error, _("Could not read “%s”"), path);

  found = slw_digest_compute (SLW_DIGEST_SHA256, buffer, size);
  return slw_digest_equal (&found, &piece->digest) || slw_fail_build_changed (path, error);
}

guint8 *
slw_draft_read_frame (const SlwDraft *draft, const SlwSource *frame, guint worker, GError **error)
{
  g_autofree guint8 *content = g_malloc (frame->decoded_size);

  for (guint32 i = 0; i < frame->n_yields; i++)
    if (!read_piece (draft, frame->yields[i].piece, worker, content + frame->yields[i].offset,
                     error))
      return NULL;
  return g_steal_pointer (&content);
}

GArray *
slw_frame_array_new (void)
{
  GArray *frames = g_array_new (FALSE, TRUE, sizeof (SlwSource));

  g_array_set_clear_func (frames, (GDestroyNotify) slw_source_clear);
  return frames;
}
