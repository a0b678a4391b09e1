#include "feed/native/delta.h"

static GByteArray *
make_noise (GRand *rand, guint size, int n_values)
{
  GByteArray *bytes = g_byte_array_set_size (g_byte_array_new (), size);

  for (guint i = 0; i < size; i++)
    bytes->data[i] = g_rand_int_range (rand, 0, n_values);
  return bytes;
}

/* Stretches of @base in any order, some with bytes changed, and new data between them. */
static GByteArray *
make_variant (GRand *rand, const GByteArray *base)
{
  GByteArray *data = make_noise (rand, g_rand_int_range (rand, 1, 4), 256);

  for (int n = g_rand_int_range (rand, 0, 8); n > 0; n--)
    {
      int start = g_rand_int_range (rand, 0, (int) base->len);
      int length = g_rand_int_range (rand, 1, (int) base->len - start + 1);
      g_autoptr (GByteArray) fresh = make_noise (rand, g_rand_int_range (rand, 0, 3) * 20, 256);

      g_byte_array_append (data, fresh->data, fresh->len);
      g_byte_array_append (data, base->data + start, length);
      for (int changes = g_rand_int_range (rand, 0, length / 4 + 1); changes > 0; changes--)
        data->data[data->len - 1 - g_rand_int_range (rand, 0, length)] += 3;
    }
  return data;
}

static gboolean
decodes_to (const guint8 *frame, gsize length, const GByteArray *base, const GByteArray *data)
{
  g_autofree guint8 *decoded = g_malloc (data->len);

  return slw_frame_decode (frame, length, base->data, base->len, decoded, data->len)
         && memcmp (decoded, data->data, data->len) == 0;
}

static void
test_round_trip (void)
{
  g_autoptr (SlwCompressor) compressor = slw_compressor_new ();

  for (guint32 seed = 0; seed < 1000; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (GByteArray) base = make_noise (rand, 1 + seed * seed % 3000, seed % 3 ? 256 : 2);
      g_autoptr (GByteArray) data = make_variant (rand, base);
      g_autoptr (GBytes) delta =
          slw_delta_encode (compressor, data->data, data->len, base->data, base->len, 3);
      g_autoptr (GBytes) exact =
          slw_compressor_run (compressor, data->data, data->len, base->data, base->len, 3, FALSE);

      g_assert_true (
          decodes_to (g_bytes_get_data (delta, NULL), g_bytes_get_size (delta), base, data));
      g_assert_true (
          decodes_to (g_bytes_get_data (exact, NULL), g_bytes_get_size (exact), base, data));
    }
}

static void
test_shifted_addresses_cost_little (void)
{
  g_autoptr (SlwCompressor) compressor = slw_compressor_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GByteArray) base = make_noise (rand, 400000, 256);
  g_autofree guint32 *words = g_memdup2 (base->data, base->len);
  g_autoptr (GBytes) delta = NULL;

  for (guint i = 0; i < base->len / sizeof *words; i += 6)
    words[i] = GUINT32_TO_LE (GUINT32_FROM_LE (words[i]) + 0x1234);
  delta = slw_delta_encode (compressor, (guint8 *) words, base->len, base->data, base->len, 3);
  g_assert_cmpuint (g_bytes_get_size (delta), <, 500);
}

/* Changed bytes may still decode; the sanitizers check that nothing is overrun. */
static void
test_damage (void)
{
  g_autoptr (SlwCompressor) compressor = slw_compressor_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);
  g_autoptr (GByteArray) base = make_noise (rand, 300, 256);
  g_autoptr (GByteArray) data = make_variant (rand, base);
  g_autoptr (GByteArray) frame = g_bytes_unref_to_array (
      slw_delta_encode (compressor, data->data, data->len, base->data, base->len, 3));
  guint n_noticed = 0;

  for (guint i = 0; i < frame->len; i++)
    {
      g_assert_false (decodes_to (frame->data, i, base, data));
      for (guint bit = 0; bit < 8; bit++)
        {
          frame->data[i] ^= 1 << bit;
          n_noticed += !decodes_to (frame->data, frame->len, base, data);
          frame->data[i] ^= 1 << bit;
        }
    }
  g_assert_cmpuint (n_noticed, >, 6 * (gsize) frame->len);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/frame/round-trip", test_round_trip);
  g_test_add_func ("/frame/shifted-addresses-cost-little", test_shifted_addresses_cost_little);
  g_test_add_func ("/frame/damage", test_damage);
  return g_test_run ();
}
