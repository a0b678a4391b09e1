#include "cli/choice.h"

#include <glib/gi18n-lib.h>

#include "core/error.h"

static char *channel;
static char *version;
static char *components;
static GStrv added;
static GStrv removed;

const GOptionEntry slw_choice_options[] = {
  { "channel", 0, 0, G_OPTION_ARG_STRING, &channel, N_("Follow this channel"), N_("NAME") },
  { "version", 0, 0, G_OPTION_ARG_STRING, &version,
    N_("Stay on this version, or follow “latest” again"), N_("VERSION") },
  { "components", 0, 0, G_OPTION_ARG_STRING, &components,
    N_("Have just these components, or “default” or “none”"), N_("NAME,…") },
  { "with", 0, 0, G_OPTION_ARG_STRING_ARRAY, &added, N_("Add a component"), N_("NAME") },
  { "without", 0, 0, G_OPTION_ARG_STRING_ARRAY, &removed, N_("Remove a component"), N_("NAME") },
  G_OPTION_ENTRY_NULL,
};

static GStrv
split_names (const char *list)
{
  g_auto (GStrv) parts = g_strsplit_set (list, ",;", -1);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (char **part = parts; *part != NULL; part++)
    if (*g_strstrip (*part) != '\0')
      g_strv_builder_add (names, *part);
  return g_strv_builder_end (names);
}

static GStrv
split_each (GStrv lists)
{
  g_autofree char *joined = lists != NULL ? g_strjoinv (",", lists) : NULL;

  return split_names (joined ?: "");
}

static gboolean
has_name (GStrv names, const char *name)
{
  return g_strv_contains ((const char *const *) names, name);
}

static SlwChoose
read_choice (SlwChoice *choice)
{
  choice->channel = g_strdup (channel);
  if (g_strcmp0 (version, "latest") != 0)
    choice->version = g_strdup (version);
  if (components != NULL && !g_str_equal (components, "default"))
    choice->components = split_names (g_str_equal (components, "none") ? "" : components);
  return (channel != NULL ? SLW_CHOOSE_CHANNEL : 0) | (version != NULL ? SLW_CHOOSE_VERSION : 0)
         | (components != NULL ? SLW_CHOOSE_COMPONENTS : 0);
}

static GStrv
list_components (const SlwSummary *summary, gboolean only_selected)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < summary->components->len; i++)
    {
      const SlwSummaryComponent *component = summary->components->pdata[i];

      if (component->selected || !only_selected)
        g_strv_builder_add (names, component->id);
    }
  return g_strv_builder_end (names);
}

static gboolean
check_components_exist (const SlwSummary *summary, GStrv names, GError **error)
{
  g_auto (GStrv) known = list_components (summary, FALSE);
  g_autofree char *list = g_strjoinv (", ", known);

  for (; *names != NULL; names++)
    if (known[0] == NULL)
      return slw_fail (error, SLW_ERROR_NO_RELEASE, _("This game has no optional components."));
    else if (!has_name (known, *names))
      return slw_fail (error, SLW_ERROR_NO_RELEASE,
                       _("There is no component “%s”. The components are: %s."), *names, list);
  return TRUE;
}

static gboolean
check_not_required (const SlwSummary *summary, GStrv unwanted, GError **error)
{
  for (guint i = 0; i < summary->components->len; i++)
    {
      const SlwSummaryComponent *component = summary->components->pdata[i];

      for (char **name = unwanted; component->selected && *name != NULL; name++)
        if (has_name (component->requirements, *name))
          return slw_fail (error, SLW_ERROR_USAGE,
                           _("The component “%s” cannot be removed, because “%s” needs it."), *name,
                           component->id);
    }
  return TRUE;
}

static gboolean
check_no_contradiction (GStrv wanted, GStrv unwanted, GError **error)
{
  for (; *wanted != NULL; wanted++)
    if (has_name (unwanted, *wanted))
      return slw_fail (error, SLW_ERROR_USAGE, _("Give “%s” to --with or --without, not both."),
                       *wanted);
  return TRUE;
}

static GStrv
edit_components (const SlwSummary *summary, GStrv wanted, GStrv unwanted)
{
  g_auto (GStrv) selected = list_components (summary, TRUE);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  g_strv_builder_addv (names, (const char **) wanted);
  for (char **name = summary->choice.components ?: selected; *name != NULL; name++)
    if (!has_name (wanted, *name) && !has_name (unwanted, *name))
      g_strv_builder_add (names, *name);
  return g_strv_builder_end (names);
}

static SlwSummary *
prepare (SlwCli *cli, SlwTransaction **transaction, SlwChoose which, const SlwChoice *choice,
         GError **error)
{
  g_clear_pointer (transaction, slw_transaction_free);
  *transaction = slw_transaction_new (cli->game, cli->dir, SLW_INTENT_UPDATE);
  slw_transaction_choose (*transaction, which, choice);
  return slw_steps_prepare (cli, *transaction, error);
}

SlwSummary *
slw_choice_prepare (SlwCli *cli, gboolean keeps, SlwTransaction **transaction, GError **error)
{
  g_auto (SlwChoice) choice = { 0 };
  SlwChoose which = read_choice (&choice);
  g_auto (GStrv) wanted = split_each (added);
  g_auto (GStrv) unwanted = split_each (removed);
  g_autoptr (SlwSummary) summary = NULL;

  if (!check_no_contradiction (wanted, unwanted, error))
    return NULL;

  summary = prepare (cli, transaction, which, &choice, error);
  if (summary == NULL || !check_components_exist (summary, wanted, error)
      || !check_components_exist (summary, unwanted, error))
    return NULL;

  /* What --with and --without change is known only now: the defaults are the release's. */
  if (wanted[0] != NULL || unwanted[0] != NULL)
    {
      g_strfreev (choice.components);
      choice.components = edit_components (summary, wanted, unwanted);
      slw_summary_free (summary);
      summary = prepare (cli, transaction, which | SLW_CHOOSE_COMPONENTS, &choice, error);
      if (summary == NULL || !check_not_required (summary, unwanted, error))
        return NULL;
    }
  if (summary->notice != NULL)
    slw_cli_warn ("%s", summary->notice);
  if (summary->choice.version != NULL && (keeps || version == NULL))
    slw_cli_print (cli, _("Staying on version %s. “slipway update --version latest” ends that."),
                   summary->choice.version);
  return g_steal_pointer (&summary);
}
