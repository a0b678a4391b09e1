/* An index or a patch object is a raw source whose sink is memory. */
#include "site/site-private.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"
#include "feed/native/index.h"

static gboolean
append (gpointer data, guint32 piece, guint64 offset, const guint8 *bytes, gsize size,
        GError **error)
{
  g_byte_array_append (g_byte_array_set_size (data, (guint) offset), bytes, (guint) size);
  return TRUE;
}

static gboolean
put (gpointer data, guint32 piece, const guint8 *bytes, gsize size, GError **error)
{
  return append (data, piece, 0, bytes, size, error);
}

static gboolean
finish (gpointer data, guint32 piece, guint64 size, guint64 quick, GError **error)
{
  return TRUE;
}

GBytes *
slw_site_fetch_object (SlwSite *site, const SlwObject *object, GCancellable *cancellable,
                       GError **error)
{
  static const SlwSink sink = { .put = put, .append = append, .finish = finish };
  g_autoptr (SlwRelease) holder = slw_release_new ();
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  g_autoptr (GByteArray) content = g_byte_array_new ();
  g_autofree char *address = slw_object_dup_address (object);

  if (object->size > SLW_MAX_INDEX_SIZE)
    {
      slw_fail (error, SLW_ERROR_TOO_LARGE, _("The feed names an index that is too large."));
      return NULL;
    }

  g_ptr_array_add (
      sources, slw_release_add_raw_file (holder, address, object->size, &object->digest, address));
  if (!slw_site_fetch (site, holder, sources, &sink, content, NULL, NULL, cancellable, error))
    return NULL;
  return g_byte_array_free_to_bytes (g_steal_pointer (&content));
}
