#include "config.h"

#include "install/report.h"

#include <gio/gunixmounts.h>
#include <libsoup/soup.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "core/error.h"
#include "core/log.h"
#include "install/installed.h"
#include "install/redact.h"

#define LOG_LINES 40

G_GNUC_PRINTF (3, 4)
static void
add_line (GString *report, const char *label, const char *format, ...)
{
  g_autofree char *value = NULL;
  g_autofree char *redacted = NULL;
  va_list arguments;

  va_start (arguments, format);
  value = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  redacted = slw_redact (value);
  g_string_append_printf (report, "%s: %s\n", label, redacted);
}

static void
add_system (GString *report)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *time = g_date_time_format (now, "%Y-%m-%dT%H:%M:%SZ");
  g_autofree char *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);
  struct utsname kernel = { 0 };

  uname (&kernel);
  add_line (report, "Time", "%s", time);
  add_line (report, "Launcher", "Slipway %s, GLib %u.%u.%u, libsoup %u.%u.%u", PACKAGE_VERSION,
            glib_major_version, glib_minor_version, glib_micro_version, soup_get_major_version (),
            soup_get_minor_version (), soup_get_micro_version ());
  add_line (report, "System", "%s, %s %s, %s%s", system ?: "unknown", kernel.sysname,
            kernel.release, kernel.machine,
            g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS) ? ", in a Flatpak" : "");
  add_line (report, "Desktop", "%s, %s, language %s", g_getenv ("XDG_CURRENT_DESKTOP") ?: "unknown",
            g_getenv ("XDG_SESSION_TYPE") ?: "unknown session", g_get_language_names ()[0]);
}

static char *
describe_host (const char *address)
{
  g_autoptr (GUri) uri = g_uri_parse (address, G_URI_FLAGS_PARSE_RELAXED, NULL);

  if (uri == NULL || g_str_equal (g_uri_get_scheme (uri), "file"))
    return g_strdup ("a local folder");
  return g_uri_join (G_URI_FLAGS_NONE, g_uri_get_scheme (uri), NULL, g_uri_get_host (uri),
                     g_uri_get_port (uri), "", NULL, NULL);
}

static void
add_feed (GString *report, const SlwGame *game)
{
  g_autofree char *host = describe_host (game->feed);

  add_line (report, "Feed", "%s, keys: %u, mirrors: %u%s%s", host,
            g_strv_length (game->public_keys), g_strv_length (game->mirrors),
            game->allow_insecure ? ", insecure allowed" : "",
            game->bundled != NULL ? ", with a bundled copy" : "");
}

static void
add_network (GString *report)
{
  GNetworkMonitor *monitor = g_network_monitor_get_default ();
  g_autoptr (GEnumClass) levels = g_type_class_ref (G_TYPE_NETWORK_CONNECTIVITY);
  GNetworkConnectivity level = g_network_monitor_get_connectivity (monitor);
  gboolean has_proxy = g_getenv ("https_proxy") != NULL || g_getenv ("http_proxy") != NULL;

  add_line (report, "Network", "%s, connectivity %s, %s%s",
            g_network_monitor_get_network_available (monitor) ? "available" : "not available",
            g_enum_get_value (levels, level)->value_nick,
            g_network_monitor_get_network_metered (monitor) ? "metered" : "not metered",
            has_proxy ? ", proxy set in the environment" : "");
}

static void
add_release (GString *report, SlwGame *game, const char *dir)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlwInstalled) installed = slw_installed_open (game, dir, FALSE, &error);
  g_autofree char *id = NULL;
  g_autofree char *components = NULL;

  if (installed == NULL)
    {
      add_line (report, "Release", "none: [%s] %s", slw_error_name (error), error->message);
      return;
    }
  id = slw_digest_to_hex (&installed->release->id);
  components = g_strjoinv (" ", installed->components);
  add_line (report, "Release", "%s (%.12s), files: %u%s",
            installed->release->version ?: "no version", id, installed->release->files->len,
            installed->below_minimum ? ", below the minimum" : "");
  add_line (report, "Choice", "channel %s, version %s, components: %s",
            installed->choice.channel ?: game->channel ?: SLW_DEFAULT_CHANNEL,
            installed->choice.version ?: "latest", *components != '\0' ? components : "none");
}

static void
add_disk (GString *report, const char *dir)
{
  g_autofree char *nearest = g_strdup (dir);
  g_autoptr (GUnixMountEntry) mount = NULL;
  struct statvfs drive = { 0 };

  while (statvfs (nearest, &drive) != 0 && !g_str_equal (nearest, "/"))
    {
      g_autofree char *absent = g_steal_pointer (&nearest);

      nearest = g_path_get_dirname (absent);
    }
  mount = g_unix_mount_for (nearest, NULL);
  add_line (report, "Folder", "%s%s", dir, g_str_equal (nearest, dir) ? "" : " (not there)");
  add_line (report, "Disk", "%s, %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " MB free%s%s%s",
            mount != NULL ? g_unix_mount_get_fs_type (mount) : "unknown filesystem",
            (guint64) drive.f_bavail * drive.f_frsize / 1000000,
            (guint64) drive.f_blocks * drive.f_frsize / 1000000,
            drive.f_flag & ST_RDONLY ? ", read-only" : "",
            drive.f_flag & ST_NOEXEC ? ", noexec" : "",
            access (nearest, W_OK) != 0 ? ", not writable" : "");
}

static void
add_note (GString *report, const char *label, const SlwGame *game, const char *name)
{
  g_autofree char *path = slw_log_dup_path (game, name);
  g_autofree char *note = slw_log_dup_tail (path, G_MAXUINT);

  add_line (report, label, "%s", note ?: "none");
}

static void
add_log (GString *report, const char *title, const char *path)
{
  g_autofree char *tail = slw_log_dup_tail (path, LOG_LINES);
  g_autofree char *redacted = slw_redact (tail ?: "(empty)");

  g_string_append_printf (report, "\n--- %s ---\n%s\n", title, redacted);
}

static void
add_logs (GString *report, const SlwGame *game, const char *dir)
{
  g_autofree char *launcher_log = slw_log_dup_path (game, SLW_LOG_LAUNCHER);
  g_autofree char *output = slw_log_dup_path (game, SLW_LOG_GAME);

  add_log (report, "End of the launcher's log", launcher_log);
  add_log (report, "End of the game's output", output);
  if (game->game_log != NULL)
    {
      g_autofree char *own_log = g_canonicalize_filename (game->game_log, dir);

      add_log (report, "End of the game's own log", own_log);
    }
}

char *
slw_report_build (SlwGame *game, const char *dir, const char *extra)
{
  GString *report = g_string_new ("Support report\n");

  add_line (report, "Game", "%s (%s)", game->name, game->id);
  add_system (report);
  add_feed (report, game);
  add_network (report);
  add_release (report, game, dir);
  add_disk (report, dir);
  add_note (report, "Last error", game, SLW_LOG_LAST_ERROR);
  add_note (report, "Last repair", game, SLW_LOG_LAST_REPAIR);
  if (extra != NULL)
    {
      g_autofree char *redacted = slw_redact (extra);

      g_string_append_printf (report, "%s\n", g_strchomp (redacted));
    }
  add_logs (report, game, dir);
  return g_string_free (report, FALSE);
}
