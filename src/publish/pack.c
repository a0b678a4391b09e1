/* Work goes in rounds. While one round's frames are encoded, the last round's are written. */
#include "publish/pack.h"

#include "core/parallel.h"

#define PACK_SIZE ((guint64) 32 * 1024 * 1024)
#define FRAMES_A_WORKER 12

typedef struct
{
  SlwDraft *draft;
  const SlwStore *store;
  GArray *frames;
  SlwEncodeFunc encode;
  gpointer data;

  GPtrArray *compressors; /* one a worker */
  GPtrArray *encoded;     /* GBytes or NULL, beside the frames */
  guint round_start;
  guint n_written;

  SlwObjectWriter *pack;
  GPtrArray *in_pack; /* SlwSource */
} Packer;

static gboolean
finish_pack (Packer *packer, GError **error)
{
  g_autoptr (SlwObjectWriter) pack = g_steal_pointer (&packer->pack);
  g_autofree char *address = NULL;
  const char *kept;
  SlwObject object;

  if (pack == NULL)
    return TRUE;

  address = slw_object_writer_finish (pack, SLW_PACKS_FOLDER, &object, error);
  kept = slw_release_keep (packer->draft->release, address);
  for (guint i = 0; i < packer->in_pack->len; i++)
    ((SlwSource *) packer->in_pack->pdata[i])->address = kept;
  g_ptr_array_set_size (packer->in_pack, 0);
  return address != NULL;
}

static gboolean
write_frame (Packer *packer, SlwSource *frame, GBytes *encoded, GError **error)
{
  if (packer->pack == NULL)
    packer->pack = slw_object_writer_new (packer->store, error);
  if (packer->pack == NULL)
    return FALSE;

  frame->offset = packer->pack->size;
  frame->length = g_bytes_get_size (encoded);
  g_ptr_array_add (packer->in_pack, frame);
  return slw_object_writer_append (packer->pack, encoded, error)
         && (packer->pack->size < PACK_SIZE || finish_pack (packer, error));
}

static gboolean
write_earlier_frames (Packer *packer, GError **error)
{
  for (; packer->n_written < packer->round_start; packer->n_written++)
    {
      g_autoptr (GBytes) encoded = g_steal_pointer (&packer->encoded->pdata[packer->n_written]);
      SlwSource *frame = &g_array_index (packer->frames, SlwSource, packer->n_written);

      if (encoded != NULL && !write_frame (packer, frame, encoded, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
encode_frame (Packer *packer, guint number, guint worker, GError **error)
{
  SlwSource *frame = &g_array_index (packer->frames, SlwSource, number);
  g_autofree guint8 *content = slw_draft_read_frame (packer->draft, frame, worker, error);
  SlwCompressor *compressor = packer->compressors->pdata[worker];
  GBytes *encoded = NULL;

  if (content == NULL
      || !packer->encode (frame, content, compressor, packer->data, &encoded, error))
    return FALSE;

  packer->encoded->pdata[number] = encoded;
  slw_progress_advance (packer->draft->progress, frame->decoded_size);
  return TRUE;
}

static gboolean
work (gsize item, guint worker, gpointer data, GError **error)
{
  Packer *packer = data;

  if (item == 0)
    return write_earlier_frames (packer, error);
  return encode_frame (packer, packer->round_start + item - 1, worker, error);
}

static gboolean
run_rounds (Packer *packer, GError **error)
{
  const SlwDraft *draft = packer->draft;

  while (packer->round_start < packer->frames->len)
    {
      guint count =
          MIN (packer->frames->len - packer->round_start, FRAMES_A_WORKER * draft->n_workers);

      if (!slw_parallel_for (1 + count, 1, draft->n_workers, work, packer, draft->cancellable,
                             error))
        return FALSE;
      packer->round_start += count;
    }
  return write_earlier_frames (packer, error) && finish_pack (packer, error);
}

gboolean
slw_pack_frames (SlwDraft *draft, const SlwStore *store, GArray *frames, SlwEncodeFunc encode,
                 gpointer data, GError **error)
{
  g_autoptr (GPtrArray) compressors =
      g_ptr_array_new_with_free_func ((GDestroyNotify) slw_compressor_free);
  g_autoptr (GPtrArray) encoded = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autoptr (GPtrArray) in_pack = g_ptr_array_new ();
  Packer packer = {
    .draft = draft,
    .store = store,
    .frames = frames,
    .encode = encode,
    .data = data,
    .compressors = compressors,
    .encoded = encoded,
    .in_pack = in_pack,
  };
  gboolean done;

  g_ptr_array_set_size (encoded, (int) frames->len);
  for (guint i = 0; i < draft->n_workers; i++)
    g_ptr_array_add (compressors, slw_compressor_new ());

  done = run_rounds (&packer, error);
  g_clear_pointer (&packer.pack, slw_object_writer_free);
  return done;
}
