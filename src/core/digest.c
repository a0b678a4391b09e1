#include "core/digest.h"

#include <openssl/evp.h>
#include <string.h>
#include <xxhash.h>

struct SlwHasher
{
  SlwDigestKind kind;
  GChecksum *checksum;
  EVP_MD_CTX *sha256;
  XXH3_state_t *quick;
};

/* libcrypto's SHA-256 is several times as fast as GChecksum's. Fetching it once avoids a locked
 * look-up for every chunk. */
static const EVP_MD *
get_sha256 (void)
{
  static EVP_MD *algorithm;

  if (g_once_init_enter (&algorithm))
    g_once_init_leave (&algorithm, EVP_MD_fetch (NULL, "SHA256", NULL));

  return algorithm;
}

/* These calls fail only when memory runs out, which GLib treats as fatal too. */
static void
require (gboolean succeeded)
{
  if (!succeeded)
    g_error ("Could not compute a digest");
}

gsize
slw_digest_length (SlwDigestKind kind)
{
  switch (kind)
    {
    case SLW_DIGEST_MD5:
      return 16;
    case SLW_DIGEST_SHA1:
      return 20;
    case SLW_DIGEST_TAG:
    case SLW_DIGEST_SHA256:
      return 32;
    case SLW_DIGEST_NONE:
    default:
      return 0;
    }
}

gboolean
slw_digest_is_checkable (const SlwDigest *digest)
{
  return digest->kind >= SLW_DIGEST_MD5;
}

guint
slw_digest_hash (gconstpointer digest)
{
  /* All the bytes count: a manifest may hold made-up digests that share a prefix. */
  return (guint) XXH3_64bits (digest, sizeof (SlwDigest));
}

gboolean
slw_digest_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (SlwDigest)) == 0;
}

SlwDigest
slw_digest_compute (SlwDigestKind kind, const void *data, gsize size)
{
  g_autoptr (SlwHasher) hasher = NULL;

  if (kind == SLW_DIGEST_SHA256)
    {
      SlwDigest digest = { .kind = kind };

      require (EVP_Digest (data, size, digest.bytes, NULL, get_sha256 (), NULL));
      return digest;
    }

  hasher = slw_hasher_new (kind);
  slw_hasher_update (hasher, data, size);
  return slw_hasher_finish (hasher, NULL);
}

SlwDigest
slw_digest_for_tag (const char *path, const char *tag)
{
  g_autofree char *text = g_strconcat (path, "\n", tag, NULL);
  SlwDigest digest = slw_digest_compute (SLW_DIGEST_SHA256, text, strlen (text));

  digest.kind = SLW_DIGEST_TAG;
  return digest;
}

gboolean
slw_digest_from_hex (const char *hex, SlwDigest *digest)
{
  gsize length = strlen (hex);

  if (strspn (hex, "0123456789abcdefABCDEF") != length)
    return FALSE;

  for (SlwDigestKind kind = SLW_DIGEST_MD5; kind <= SLW_DIGEST_SHA256; kind++)
    if (length == 2 * slw_digest_length (kind))
      {
        *digest = (SlwDigest){ .kind = kind };
        for (gsize i = 0; i < length; i += 2)
          digest->bytes[i / 2] =
              g_ascii_xdigit_value (hex[i]) * 16 + g_ascii_xdigit_value (hex[i + 1]);
        return TRUE;
      }

  return FALSE;
}

char *
slw_digest_to_hex (const SlwDigest *digest)
{
  static const char digits[] = "0123456789abcdef";
  gsize length = slw_digest_length (digest->kind);
  char *hex = g_malloc0 (2 * length + 1);

  for (gsize i = 0; i < length; i++)
    {
      hex[2 * i] = digits[digest->bytes[i] / 16];
      hex[2 * i + 1] = digits[digest->bytes[i] % 16];
    }

  return hex;
}

guint64
slw_quick_digest (const void *data, gsize size)
{
  return XXH3_64bits (data, size) | 1;
}

SlwHasher *
slw_hasher_new (SlwDigestKind kind)
{
  SlwHasher *hasher = g_new0 (SlwHasher, 1);

  hasher->kind = kind;
  hasher->quick = XXH3_createState ();
  require (XXH3_64bits_reset (hasher->quick) == XXH_OK);

  if (kind == SLW_DIGEST_SHA256)
    {
      hasher->sha256 = EVP_MD_CTX_new ();
      require (hasher->sha256 != NULL && EVP_DigestInit_ex (hasher->sha256, get_sha256 (), NULL));
    }
  else if (kind == SLW_DIGEST_MD5 || kind == SLW_DIGEST_SHA1)
    hasher->checksum = g_checksum_new (kind == SLW_DIGEST_MD5 ? G_CHECKSUM_MD5 : G_CHECKSUM_SHA1);

  return hasher;
}

void
slw_hasher_free (SlwHasher *hasher)
{
  g_clear_pointer (&hasher->checksum, g_checksum_free);
  EVP_MD_CTX_free (hasher->sha256);
  XXH3_freeState (hasher->quick);
  g_free (hasher);
}

void
slw_hasher_update (SlwHasher *hasher, const void *data, gsize size)
{
  XXH3_64bits_update (hasher->quick, data, size);
  if (hasher->sha256 != NULL)
    require (EVP_DigestUpdate (hasher->sha256, data, size));
  if (hasher->checksum != NULL)
    g_checksum_update (hasher->checksum, data, (gssize) size);
}

SlwDigest
slw_hasher_finish (SlwHasher *hasher, guint64 *quick)
{
  SlwDigest digest = { .kind = hasher->kind };
  gsize length = sizeof digest.bytes;

  if (hasher->sha256 != NULL)
    require (EVP_DigestFinal_ex (hasher->sha256, digest.bytes, NULL));
  if (hasher->checksum != NULL)
    g_checksum_get_digest (hasher->checksum, digest.bytes, &length);
  if (quick != NULL)
    *quick = XXH3_64bits_digest (hasher->quick) | 1;

  return digest;
}
