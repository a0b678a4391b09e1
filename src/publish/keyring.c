#include "publish/keyring.h"

#include "core/error.h"
#include "core/folder.h"
#include "feed/native/feed.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#define MAX_KEY_FILE_SIZE 16384

char *
slw_keyring_dup_default_path (const char *game_id)
{
  g_autofree char *name = g_strconcat (game_id, ".pem", NULL);

  return g_build_filename (g_get_user_config_dir (), "slipway", "keys", name, NULL);
}

static gboolean
keys_equal (gconstpointer a, gconstpointer b)
{
  g_autofree char *first = slw_key_dup_public ((SlwKey *) a);
  g_autofree char *second = slw_key_dup_public ((SlwKey *) b);

  return g_str_equal (first, second);
}

static GPtrArray *
key_array_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) slw_key_free);
}

static gboolean
add_from_text (GPtrArray *keys, const void *text, gsize size, const char *origin, GError **error)
{
  g_autoptr (GPtrArray) found = slw_key_find_in_text (text, size);

  if (found->len == 0)
    return slw_fail (error, SLW_ERROR_KEY,
                     _("“%s” does not hold an unencrypted Ed25519 secret key in PEM form"), origin);

  while (found->len > 0)
    {
      g_autoptr (SlwKey) key = g_ptr_array_steal_index (found, 0);

      if (!g_ptr_array_find_with_equal_func (keys, key, keys_equal, NULL))
        g_ptr_array_add (keys, g_steal_pointer (&key));
    }
  return keys->len <= SLW_MAX_SIGNATURES
         || slw_fail (error, SLW_ERROR_KEY, _("A feed can be signed by %d keys at most"),
                      SLW_MAX_SIGNATURES);
}

/* The file may be a pipe from a password manager. */
static gboolean
add_from_file (GPtrArray *keys, const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GInputStream) in = (GInputStream *) g_file_read (file, NULL, &cause);
  guint8 text[MAX_KEY_FILE_SIZE];
  gsize size;

  if (in != NULL && g_input_stream_read_all (in, text, sizeof text, &size, NULL, &cause))
    return add_from_text (keys, text, size, path, error);

  return slw_fail (
      error, SLW_ERROR_KEY,
      _("Could not read the secret key, which --key or SLIPWAY_SECRET_KEY can give: %s"),
      cause->message);
}

GPtrArray *
slw_keyring_load (const char *const *paths, const char *game_id, GError **error)
{
  g_autoptr (GPtrArray) keys = key_array_new ();
  g_autofree char *default_path = slw_keyring_dup_default_path (game_id);
  const char *text = g_getenv (SLW_KEY_VARIABLE);

  for (; paths != NULL && *paths != NULL; paths++)
    if (!add_from_file (keys, *paths, error))
      return NULL;

  if (text != NULL && *text != '\0'
      && !add_from_text (keys, text, strlen (text), SLW_KEY_VARIABLE, error))
    return NULL;
  if (keys->len == 0 && !add_from_file (keys, default_path, error))
    return NULL;
  return g_steal_pointer (&keys);
}

static SlwKey *
load_first_key (const char *path, GError **error)
{
  g_autoptr (GPtrArray) keys = key_array_new ();

  return add_from_file (keys, path, error) ? g_ptr_array_steal_index (keys, 0) : NULL;
}

SlwKey *
slw_keyring_ensure (const char *path, gboolean *created, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (SlwKey) key = slw_key_generate ();
  g_autoptr (GBytes) pem = slw_key_to_pem (key);
  g_auto (SlwFd) fd = -1;

  *created = FALSE;
  if (g_mkdir_with_parents (folder, 0700) == 0)
    fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0 && errno == EEXIST)
    return load_first_key (path, error);

  *created = fd >= 0
             && slw_fd_write_at (fd, g_bytes_get_data (pem, NULL), g_bytes_get_size (pem), 0)
             && fsync (fd) == 0;
  if (*created)
    return g_steal_pointer (&key);

  slw_fail_errno (error, _("Could not write “%s”"), path);
  if (fd >= 0)
    unlink (path);
  return NULL;
}
