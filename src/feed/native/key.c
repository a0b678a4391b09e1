#include "feed/native/key.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#define PUBLIC_KEY_SIZE 32
#define SIGNATURE_SIZE 64

/* Every Ed25519 secret key in PEM is one line of this length, which starts this way. */
#define BODY_LENGTH 64
#define BODY_START "MC4CAQAwBQYDK2VwBCIEI"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EVP_MD_CTX, EVP_MD_CTX_free)

/* With a valid key these calls fail only without memory or randomness. */
static void
require (gboolean succeeded)
{
  if (!succeeded)
    g_error ("libcrypto failed: %s", ERR_reason_error_string (ERR_get_error ()));
}

SlwKey *
slw_key_generate (void)
{
  SlwKey *key = EVP_PKEY_Q_keygen (NULL, NULL, "ED25519");

  require (key != NULL);
  return key;
}

void
slw_key_free (SlwKey *key)
{
  EVP_PKEY_free (key);
}

GBytes *
slw_key_to_pem (SlwKey *key)
{
  g_autoptr (BIO) out = BIO_new (BIO_s_mem ());
  char *pem;
  long size;

  require (out != NULL && PEM_write_bio_PrivateKey (out, key, NULL, NULL, 0, NULL, NULL));
  size = BIO_get_mem_data (out, &pem);
  return g_bytes_new (pem, size);
}

GPtrArray *
slw_key_find_in_text (const guint8 *text, gsize size)
{
  GPtrArray *keys = g_ptr_array_new_with_free_func ((GDestroyNotify) slw_key_free);
  const guint8 *end = text + size;

  for (; (text = memmem (text, end - text, BODY_START, strlen (BODY_START))) != NULL
         && end - text >= BODY_LENGTH;
       text += BODY_LENGTH)
    {
      g_autofree char *body = g_strndup ((const char *) text, BODY_LENGTH);
      gsize der_size;
      g_autofree guint8 *der = g_base64_decode (body, &der_size);
      const guint8 *next = der;
      SlwKey *key = d2i_PrivateKey (EVP_PKEY_ED25519, NULL, &next, (long) der_size);

      if (key != NULL)
        g_ptr_array_add (keys, key);
    }
  return keys;
}

char *
slw_key_dup_public (SlwKey *key)
{
  guint8 bytes[PUBLIC_KEY_SIZE];
  gsize size = sizeof bytes;

  require (EVP_PKEY_get_raw_public_key (key, bytes, &size));
  return g_base64_encode (bytes, size);
}

char *
slw_key_sign (SlwKey *key, GBytes *message)
{
  g_autoptr (EVP_MD_CTX) context = EVP_MD_CTX_new ();
  guint8 signature[SIGNATURE_SIZE];
  gsize size = sizeof signature;

  require (context != NULL && EVP_DigestSignInit (context, NULL, NULL, NULL, key) == 1
           && EVP_DigestSign (context, signature, &size, g_bytes_get_data (message, NULL),
                              g_bytes_get_size (message))
                  == 1);
  return g_base64_encode (signature, size);
}

gboolean
slw_key_verify (const char *public_key, const char *signature, GBytes *message)
{
  gsize key_size;
  gsize proof_size;
  g_autofree guint8 *key_bytes = g_base64_decode (public_key, &key_size);
  g_autofree guint8 *proof = g_base64_decode (signature, &proof_size);
  g_autoptr (SlwKey) key =
      EVP_PKEY_new_raw_public_key (EVP_PKEY_ED25519, NULL, key_bytes, key_size);
  g_autoptr (EVP_MD_CTX) context = EVP_MD_CTX_new ();
  gboolean valid =
      key != NULL && context != NULL && EVP_DigestVerifyInit (context, NULL, NULL, NULL, key) == 1
      && EVP_DigestVerify (context, proof, proof_size, g_bytes_get_data (message, NULL),
                           g_bytes_get_size (message))
             == 1;

  ERR_clear_error ();
  return valid;
}
