#include "publish/notes.h"

#include "core/error.h"
#include "feed/native/key.h"

#include <glib/gi18n-lib.h>

#define MAX_NOTE_SIZE ((gsize) 64 * 1024)
#define MAX_HISTORY_SIZE ((gsize) 256 * 1024)
#define MAX_HISTORY 100

static gboolean
holds_secret_key (const char *text, gsize size)
{
  g_autoptr (GPtrArray) keys = slw_key_find_in_text ((const guint8 *) text, size);

  return keys->len > 0;
}

char *
slw_notes_load (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GInputStream) in = (GInputStream *) g_file_read (file, NULL, &cause);
  g_autofree char *bytes = g_malloc (MAX_NOTE_SIZE + 1);
  g_autoptr (GString) text = NULL;
  gsize size;

  if (in == NULL || !g_input_stream_read_all (in, bytes, MAX_NOTE_SIZE + 1, &size, NULL, &cause))
    slw_fail (error, SLW_ERROR_BUILD, _("Could not read the notes: %s"), cause->message);
  else if (size > MAX_NOTE_SIZE)
    slw_fail (error, SLW_ERROR_TOO_LARGE, _("The notes in “%s” are longer than 64 KiB"), path);
  else if (!g_utf8_validate_len (bytes, size, NULL))
    slw_fail (error, SLW_ERROR_BUILD, _("The notes in “%s” are not UTF-8 text"), path);
  else if (holds_secret_key (bytes, size))
    slw_fail (error, SLW_ERROR_BUILD, _("The notes in “%s” hold a secret key"), path);
  else
    text = g_string_new_len (bytes, (gssize) size);

  if (text == NULL)
    return NULL;

  g_string_replace (text, "\xef\xbb\xbf", "", 0);
  g_string_replace (text, "\r\n", "\n", 0);
  return g_strdup (g_strchomp (text->str));
}

static gsize
add_note (SlwRelease *release, const char *version, const char *text)
{
  SlwNote note = { slw_release_keep (release, version), slw_release_keep (release, text) };

  g_array_append_val (release->notes, note);
  return strlen (text);
}

void
slw_notes_add (SlwRelease *release, const char *text, const SlwRelease *previous)
{
  /* A release with no notes still has an entry, which marks where a player's news begin. */
  gsize size = add_note (release, release->version, text != NULL ? text : "");

  for (guint i = 0; previous != NULL && i < MIN (previous->notes->len, MAX_HISTORY - 1); i++)
    {
      const SlwNote *note = &g_array_index (previous->notes, SlwNote, i);

      if (size + strlen (note->text) > MAX_HISTORY_SIZE)
        break;
      size += add_note (release, note->version, note->text);
    }
}
