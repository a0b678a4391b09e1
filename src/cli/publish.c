#include "cli/studio.h"

#include <glib/gi18n-lib.h>

#include "cli/bar.h"
#include "core/error.h"
#include "publish/notes.h"
#include "publish/plain/plain.h"
#include "publish/publish.h"

#define MAX_BASES 10
#define MAX_LEVEL 19

static char *site;
static char *format;
static char *notes_path;
static SlwPublishOptions wanted = { .n_bases = SLW_DEFAULT_BASES, .level = SLW_DEFAULT_LEVEL };

static const GOptionEntry options[] = {
  { "to", 0, 0, G_OPTION_ARG_FILENAME, &site, N_("The site's folder"), N_("SITE") },
  { "new-site", 0, 0, G_OPTION_ARG_NONE, &slw_studio_options.new_site,
    N_("Start a site; only for a game's first release"), NULL },
  { "version", 0, 0, G_OPTION_ARG_STRING, &wanted.version, N_("The release's version"),
    N_("VERSION") },
  { "channel", 0, 0, G_OPTION_ARG_STRING, &wanted.channel,
    N_("The channel (default: the game file's, or stable)"), N_("CHANNEL") },
  { "platform", 0, 0, G_OPTION_ARG_STRING, &wanted.platform,
    N_("The platform (default: the game file's, or this machine's)"), N_("PLATFORM") },
  { "notes", 0, 0, G_OPTION_ARG_FILENAME, &notes_path, N_("A text file of release notes"),
    N_("FILE") },
  { "required", 0, 0, G_OPTION_ARG_NONE, &wanted.required,
    N_("Players must update before they can play"), NULL },
  { "patches", 0, 0, G_OPTION_ARG_INT, &wanted.n_bases,
    N_("How many earlier releases get patches (default: 3)"), N_("COUNT") },
  { "level", 0, 0, G_OPTION_ARG_INT, &wanted.level,
    N_("The compression level, from 1 to 19 (default: 9)"), N_("LEVEL") },
  { "repack", 0, 0, G_OPTION_ARG_NONE, &wanted.repack,
    N_("Reuse none of the data that the site has"), NULL },
  { "format", 0, 0, G_OPTION_ARG_STRING, &format,
    N_("Write a plain feed: version-txt, abmd5, version-config, filelist or server-info"),
    N_("FORMAT") },
  SLW_STUDIO_KEY_OPTIONS,
  G_OPTION_ENTRY_NULL,
};

static gboolean
is_native (void)
{
  return format == NULL || g_str_equal (format, "native");
}

static gboolean
check_native_options (const SlwCli *cli, GError **error)
{
  g_autofree char *feed = g_build_filename (site, SLW_FEED_NAME, NULL);

  if (wanted.version == NULL)
    return slw_fail (error, SLW_ERROR_USAGE, _("Give the release a --version."));
  if (cli->game == NULL && slw_studio_options.new_site)
    return slw_fail (error, SLW_ERROR_USAGE, _("Name the game with --game GAME.ini."));
  if (wanted.n_bases > MAX_BASES || wanted.level < 1 || wanted.level > MAX_LEVEL)
    return slw_fail (error, SLW_ERROR_USAGE,
                     _("--patches is from 0 to 10, and --level from 1 to 19."));
  if (!slw_studio_options.new_site && !g_file_test (feed, G_FILE_TEST_EXISTS))
    return slw_fail (
        error, SLW_ERROR_SITE,
        _("There is no site in “%s”. Fetch the live site into it first, or add --new-site for the game’s very first release."),
        site);
  return TRUE;
}

static gboolean
check_options (const SlwCli *cli, GError **error)
{
  if (site == NULL || *site == '\0')
    return slw_fail (error, SLW_ERROR_USAGE, _("Name the site’s folder with --to SITE."));
  if (is_native ())
    return check_native_options (cli, error);
  if (!g_str_equal (wanted.channel ?: SLW_DEFAULT_CHANNEL, SLW_DEFAULT_CHANNEL) || wanted.required)
    return slw_fail (
        error, SLW_ERROR_USAGE,
        _("A plain feed has no channels and no minimum version. Leave out --channel and --required."));
  if (slw_studio_options.key_paths != NULL)
    slw_cli_warn (_("A plain feed is not signed, so --key is ignored."));
  return TRUE;
}

static void
print_downloads (SlwCli *cli, const GArray *downloads)
{
  JsonArray *array = json_array_new ();

  slw_cli_print (cli, _("Players will download:"));
  for (guint i = 0; i < downloads->len; i++)
    {
      const SlwDownload *download = &g_array_index (downloads, SlwDownload, i);
      g_autofree char *size = g_format_size (download->bytes);
      JsonObject *object = json_object_new ();

      if (download->from == NULL)
        slw_cli_print (cli, _("%10s  for a first install"), size);
      else
        slw_cli_print (cli, _("%10s  to update from %s"), size, download->from);
      json_object_set_string_member (object, "from", download->from);
      json_object_set_int_member (object, "download_bytes", (gint64) download->bytes);
      json_array_add_object_element (array, object);
    }
  json_object_set_array_member (cli->result, "downloads", array);
}

static gboolean
publish_native (SlwCli *cli, SlwBuild *build, SlwProgress *progress, GError **error)
{
  g_autoptr (SlwEdit) edit = slw_studio_begin_edit (cli, site, error);
  g_autoptr (GArray) downloads = NULL;
  SlwPublishOptions chosen = wanted;

  if (cli->game != NULL)
    {
      chosen.channel = chosen.channel ?: cli->game->channel;
      chosen.platform = chosen.platform ?: cli->game->platform;
    }
  chosen.channel = chosen.channel ?: SLW_DEFAULT_CHANNEL;
  chosen.platform = chosen.platform ?: slw_default_platform ();
  if (edit != NULL)
    downloads = slw_publish (edit, build, cli->game, &chosen, progress, cli->cancellable, error);
  if (downloads == NULL)
    return FALSE;

  slw_studio_print_remarks (cli, build->remarks);
  slw_cli_print (cli, _("Published version %s on the channel %s for %s."), chosen.version,
                 chosen.channel, chosen.platform);
  print_downloads (cli, downloads);
  json_object_set_string_member (cli->result, "channel", chosen.channel);
  json_object_set_string_member (cli->result, "platform", chosen.platform);
  json_object_set_int_member (cli->result, "files", build->files->len);
  return TRUE;
}

static gboolean
publish_plain (SlwCli *cli, SlwBuild *build, SlwProgress *progress, GError **error)
{
  SlwPlainOptions chosen = {
    .format = format,
    .site = site,
    .game = cli->game,
    .version = wanted.version,
    .platform = wanted.platform,
    .notes = wanted.notes,
  };
  g_autoptr (SlwPlainResult) result =
      slw_publish_plain (build, &chosen, progress, cli->cancellable, error);
  g_autofree char *size = NULL;

  if (result == NULL)
    return FALSE;

  size = g_format_size (result->download_bytes);
  slw_studio_print_remarks (cli, build->remarks);
  slw_cli_print (cli, _("Wrote %s."), result->manifest_path);
  slw_cli_print (cli,
                 g_dngettext (GETTEXT_PACKAGE,
                              "Players who are up to date will download %'u file (%s).",
                              "Players who are up to date will download %'u files (%s).",
                              result->files_changed),
                 result->files_changed, size);
  json_object_set_string_member (cli->result, "manifest", result->manifest_path);
  json_object_set_int_member (cli->result, "files", result->files);
  json_object_set_int_member (cli->result, "files_changed", result->files_changed);
  json_object_set_int_member (cli->result, "download_bytes", (gint64) result->download_bytes);
  return TRUE;
}

static gboolean
run (SlwCli *cli, GError **error)
{
  g_autoptr (SlwProgress) progress = slw_progress_new ();
  g_autoptr (SlwBar) bar G_GNUC_UNUSED = NULL;
  g_autoptr (SlwBuild) build = NULL;

  if (!check_options (cli, error))
    return FALSE;

  wanted.notes = notes_path != NULL ? slw_notes_load (notes_path, error) : NULL;
  if (notes_path != NULL && wanted.notes == NULL)
    return FALSE;

  build = slw_build_open (cli->arguments[0], site, cli->game, cli->cancellable, error);
  if (build == NULL)
    return FALSE;

  bar = slw_bar_start (progress);
  json_object_set_string_member (cli->result, "version", wanted.version);
  return (is_native () ? publish_native : publish_plain) (cli, build, progress, error);
}

const SlwVerb slw_verb_publish = {
  .name = "publish",
  .summary = N_("Add a build to a site as a new release."),
  .synopsis = "BUILD --to SITE --version VERSION",
  .min_arguments = 1,
  .max_arguments = 1,
  .needs = SLW_NEEDS_GAME_FILE,
  .options = options,
  .run = run,
};
