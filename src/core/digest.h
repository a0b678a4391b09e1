/* Digests that carry their kind, and the hasher that checks data against them. Any thread. */
#pragma once

#include <glib.h>

#define SLW_DIGEST_MAX_LENGTH 32

/* Stored in indexes and ledgers: never renumber. */
typedef enum
{
  SLW_DIGEST_NONE,
  SLW_DIGEST_TAG, /* changes when the content does, but cannot be computed from it */
  SLW_DIGEST_MD5,
  SLW_DIGEST_SHA1,
  SLW_DIGEST_SHA256,
} SlwDigestKind;

typedef struct
{
  guint8 kind;
  guint8 bytes[SLW_DIGEST_MAX_LENGTH]; /* zero past the kind's length */
} SlwDigest;

gsize slw_digest_length (SlwDigestKind kind);

/* Whether data can be checked against @digest. */
gboolean slw_digest_is_checkable (const SlwDigest *digest);

/* For hash tables keyed by SlwDigest pointers. */
guint slw_digest_hash (gconstpointer digest);
gboolean slw_digest_equal (gconstpointer a, gconstpointer b);

SlwDigest slw_digest_compute (SlwDigestKind kind, const void *data, gsize size);

/* A tag means something for one file only, so @path is mixed in. */
SlwDigest slw_digest_for_tag (const char *path, const char *tag);

/* Reads 32, 40 or 64 hex digits of either case as MD5, SHA-1 or SHA-256. */
gboolean slw_digest_from_hex (const char *hex, SlwDigest *digest);
char *slw_digest_to_hex (const SlwDigest *digest);

/* The quick digest (XXH3) finds accidental damage ten times faster than SHA-256. It is taken from
 * verified data and never leaves the ledger. It is never 0, which stands for "not known". */
guint64 slw_quick_digest (const void *data, gsize size);

/* Computes a digest of @kind and the quick digest in one pass over streamed data. */
typedef struct SlwHasher SlwHasher;

SlwHasher *slw_hasher_new (SlwDigestKind kind);
void slw_hasher_free (SlwHasher *hasher);
void slw_hasher_update (SlwHasher *hasher, const void *data, gsize size);

/* Ends the hasher's use. The digest's bytes are zero for a kind that is not checkable. */
SlwDigest slw_hasher_finish (SlwHasher *hasher, guint64 *quick);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwHasher, slw_hasher_free)
