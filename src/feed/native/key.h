/* Ed25519 keys. A secret key is stored as PEM; public keys and signatures are Base64. No I/O. */
#pragma once

#include <glib.h>

typedef struct evp_pkey_st SlwKey;

SlwKey *slw_key_generate (void);
void slw_key_free (SlwKey *key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwKey, slw_key_free)

GBytes *slw_key_to_pem (SlwKey *key);

/* The secret keys (SlwKey) whose PEM bodies appear anywhere in @text. They are found however the
 * text was saved, and when a CI service has joined its lines. */
GPtrArray *slw_key_find_in_text (const guint8 *text, gsize size);

char *slw_key_dup_public (SlwKey *key);
char *slw_key_sign (SlwKey *key, GBytes *message);

/* FALSE too if the key or the signature is malformed. */
gboolean slw_key_verify (const char *public_key, const char *signature, GBytes *message);
