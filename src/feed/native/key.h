/* Ed25519 keys. A secret key is stored as PEM; public keys and signatures are Base64. No I/O. */
#pragma once

#include <glib.h>

typedef struct evp_pkey_st SlwKey;

SlwKey *slw_key_generate (void);
void slw_key_free (SlwKey *key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwKey, slw_key_free)

/* Fails as SLW_ERROR_KEY. It never asks for a passphrase. */
SlwKey *slw_key_from_pem (GBytes *pem, GError **error);
GBytes *slw_key_to_pem (SlwKey *key);

char *slw_key_dup_public (SlwKey *key);
char *slw_key_sign (SlwKey *key, GBytes *message);

/* FALSE too if the key or the signature is malformed. */
gboolean slw_key_verify (const char *public_key, const char *signature, GBytes *message);
