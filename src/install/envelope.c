#include "install/envelope.h"

#include "core/digest.h"
#include "core/error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

typedef struct
{
  char tag[4];
  guint32 version;
  guint64 quick;
} Header;

static GVariant *
swap_if_big_endian (GVariant *value)
{
  return G_BYTE_ORDER == G_BIG_ENDIAN ? g_variant_byteswap (value) : g_variant_ref (value);
}

/* The version is mixed in, so that damage to it is not taken for a later format. */
static guint64
digest_body (const guint8 *data, gsize size, guint32 version)
{
  return slw_quick_digest (data + sizeof (Header), size - sizeof (Header)) ^ version;
}

GBytes *
slw_envelope_wrap (const char *tag, guint32 version, GVariant *value)
{
  g_autoptr (GVariant) owned = g_variant_ref_sink (value);
  g_autoptr (GVariant) stored = swap_if_big_endian (owned);
  gsize size = sizeof (Header) + g_variant_get_size (stored);
  Header *header = g_malloc (size);

  g_variant_store (stored, header + 1);
  memcpy (header->tag, tag, sizeof header->tag);
  header->version = GUINT32_TO_LE (version);
  header->quick = GUINT64_TO_LE (digest_body ((guint8 *) header, size, version));

  return g_bytes_new_take (header, size);
}

GVariant *
slw_envelope_unwrap (GBytes *bytes, const char *tag, guint32 version, const char *type,
                     GError **error)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  g_autoptr (GBytes) body = NULL;
  g_autoptr (GVariant) stored = NULL;
  Header header = { 0 };

  if (size >= sizeof header)
    memcpy (&header, data, sizeof header);
  header.version = GUINT32_FROM_LE (header.version);

  if (memcmp (header.tag, tag, sizeof header.tag) != 0 || header.version < version
      || GUINT64_FROM_LE (header.quick) != digest_body (data, size, header.version))
    {
      slw_fail (error, SLW_ERROR_CORRUPT, _("The launcher’s record of the install is damaged"));
      return NULL;
    }

  if (header.version > version)
    {
      slw_fail (error, SLW_ERROR_TOO_NEW,
                _("The game was installed by a newer launcher. Update the launcher."));
      return NULL;
    }

  body = g_bytes_new_from_bytes (bytes, sizeof header, size - sizeof header);
  stored = g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (type), body, FALSE));
  return swap_if_big_endian (stored);
}
