#include "cli/studio.h"

#include <glib/gi18n-lib.h>

SlwEditOptions slw_studio_options;

SlwEdit *
slw_studio_begin_edit (const SlwCli *cli, const char *site, GError **error)
{
  slw_studio_options.site = site;
  slw_studio_options.game = cli->game;
  return slw_edit_begin (&slw_studio_options, error);
}

void
slw_studio_print_remarks (SlwCli *cli, const GPtrArray *remarks)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < remarks->len; i++)
    {
      slw_cli_print (cli, "%s", (const char *) remarks->pdata[i]);
      json_array_add_string_element (array, remarks->pdata[i]);
    }
  json_object_set_array_member (cli->result, "remarks", array);
}

static const char *
describe_state (const SlwTrack *track, const SlwFeedRelease *release)
{
  gboolean is_minimum = slw_track_is_minimum (track, release);

  if (release->withdrawn)
    return _("withdrawn");
  if (release == slw_track_get_current (track))
    return is_minimum ? _("current, required") : _("current");
  if (slw_track_is_below_minimum (track, &release->index.digest, release->published))
    return _("below the minimum");
  return is_minimum ? _("the minimum") : "";
}

static JsonObject *
print_release (const SlwCli *cli, const SlwTrack *track, const SlwFeedRelease *release)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local ((gint64) release->published);
  g_autofree char *date = time != NULL ? g_date_time_format (time, "%F %R") : g_strdup ("");
  g_autofree char *line =
      g_strdup_printf ("  %-16s %s  %s", release->version, date, describe_state (track, release));
  JsonObject *object = json_object_new ();

  slw_cli_print (cli, "%s", g_strchomp (line));
  json_object_set_string_member (object, "version", release->version);
  json_object_set_int_member (object, "published", (gint64) release->published);
  json_object_set_boolean_member (object, "withdrawn", release->withdrawn);
  return object;
}

static JsonObject *
print_track (const SlwCli *cli, const SlwTrack *track)
{
  const SlwFeedRelease *current = slw_track_get_current (track);
  JsonObject *object = json_object_new ();
  JsonArray *releases = json_array_new ();

  slw_cli_print (cli, _("Channel %s for %s:"), track->channel, track->platform);
  for (guint i = 0; i < track->releases->len; i++)
    json_array_add_object_element (releases, print_release (cli, track, track->releases->pdata[i]));

  json_object_set_string_member (object, "channel", track->channel);
  json_object_set_string_member (object, "platform", track->platform);
  json_object_set_string_member (object, "current", current != NULL ? current->version : NULL);
  json_object_set_string_member (object, "minimum", track->minimum);
  json_object_set_array_member (object, "releases", releases);
  return object;
}

void
slw_studio_print_tracks (SlwCli *cli, const GPtrArray *tracks)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < tracks->len; i++)
    json_array_add_object_element (array, print_track (cli, tracks->pdata[i]));
  json_object_set_array_member (cli->result, "tracks", array);
}
