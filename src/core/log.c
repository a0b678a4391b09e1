#include "core/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "core/error.h"
#include "core/folder.h"
#include "core/text.h"

#define MAX_LOG_SIZE (512 * 1024)
#define MAX_MESSAGE_LENGTH 4000
#define MAX_TAIL_SIZE (16 * 1024)

G_LOCK_DEFINE_STATIC (log_path);
static char *log_path;

char *
slw_log_dup_path (const SlwGame *game, const char *name)
{
  return g_build_filename (g_get_user_state_dir (), "slipway", game->id, name, NULL);
}

static void
make_parent (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
}

int
slw_log_open (const char *path, guint64 rotate_at)
{
  struct stat info;

  if (stat (path, &info) != 0)
    make_parent (path);
  else if ((guint64) info.st_size >= rotate_at)
    {
      g_autofree char *previous = g_strconcat (path, SLW_LOG_PREVIOUS, NULL);

      rename (path, previous);
    }
  return open (path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

static char *
format_entry (const char *message)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *time = g_date_time_format (now, "%Y-%m-%dT%H:%M:%SZ");
  g_autofree char *redacted = slw_text_redact_urls (message);
  g_autofree char *start = g_strndup (redacted, MAX_MESSAGE_LENGTH);
  g_autofree char *printable = slw_text_printable (start);

  return g_strdup_printf ("%s %s\n", time, printable);
}

/* The file is opened for each entry, since the window and the command may share and rotate it. */
static void
append (const char *message)
{
  g_autofree char *entry = format_entry (message);
  g_auto (SlwFd) fd = -1;

  G_LOCK (log_path);
  fd = slw_log_open (log_path, MAX_LOG_SIZE);
  G_UNLOCK (log_path);
  if (fd >= 0)
    slw_fd_write_at (fd, entry, strlen (entry), 0);
}

static void
handle_message (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  int saved_errno = errno;
  gboolean is_grave = level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);

  if (is_grave || (!(level & G_LOG_LEVEL_DEBUG) && g_strcmp0 (domain, G_LOG_DOMAIN) == 0))
    append (message);
  /* The default handler drops the last two levels unless G_MESSAGES_DEBUG asks for them. */
  if (!(level & G_LOG_LEVEL_MESSAGE))
    g_log_default_handler (domain, level, message, NULL);
  errno = saved_errno;
}

void
slw_log_start (const SlwGame *game)
{
  G_LOCK (log_path);
  g_free (log_path);
  log_path = slw_log_dup_path (game, SLW_LOG_LAUNCHER);
  G_UNLOCK (log_path);
  g_log_set_default_handler (handle_message, NULL);
}

/* A game's log may hold NUL bytes and Windows line ends. */
static char *
read_end (const char *path, gboolean *is_whole)
{
  g_auto (SlwFd) fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  g_autofree char *text = g_malloc (MAX_TAIL_SIZE + 1);
  struct stat info;
  gssize size;
  gsize kept = 0;

  if (fd < 0 || fstat (fd, &info) != 0 || !S_ISREG (info.st_mode))
    return NULL;
  *is_whole = info.st_size <= MAX_TAIL_SIZE;
  size = slw_fd_read_at (fd, text, MAX_TAIL_SIZE, *is_whole ? 0 : info.st_size - MAX_TAIL_SIZE);
  for (gssize i = 0; i < size; i++)
    if (text[i] != '\0' && text[i] != '\r')
      text[kept++] = text[i];
  text[kept] = '\0';
  return g_strchomp (g_steal_pointer (&text));
}

char *
slw_log_dup_tail (const char *path, guint n_lines)
{
  gboolean is_whole = FALSE;
  g_autofree char *text = read_end (path, &is_whole);
  const char *start = NULL;

  if (text == NULL || *text == '\0')
    return NULL;
  for (gsize i = strlen (text); i > 0 && n_lines > 0; i--)
    if (text[i - 1] == '\n')
      {
        start = text + i;
        n_lines--;
      }
  /* Half a line is left out where there are others: it could be the secret half of a URL. */
  if (n_lines > 0 && (is_whole || start == NULL))
    start = text;
  return start != NULL ? slw_text_printable (start) : NULL;
}

static void
note (const SlwGame *game, const char *name, const char *message)
{
  g_autofree char *path = slw_log_dup_path (game, name);
  g_autofree char *entry = format_entry (message);

  g_info ("%s", message);
  make_parent (path);
  g_file_set_contents_full (path, entry, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

void
slw_log_error (const SlwGame *game, const GError *error)
{
  g_autofree char *message = NULL;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  message = g_strdup_printf ("[%s] %s", slw_error_name (error), error->message);
  note (game, SLW_LOG_LAST_ERROR, message);
}

void
slw_log_repair (const SlwGame *game, const char *result)
{
  note (game, SLW_LOG_LAST_REPAIR, result);
}
