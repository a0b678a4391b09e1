#include "app/model/settings.h"

#include "app/model/paths.h"
#include "config.h"
#include "core/error.h"

#include <glib/gi18n-lib.h>

#define SCHEMA_ID "io.github.slipway.Launcher"

GSettingsSchema *
slw_settings_find_schema (GError **error)
{
  g_autofree char *dir = slw_paths_dup (SLW_PATH_SCHEMAS);
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchemaSource) own =
      g_settings_schema_source_new_from_directory (dir, system, FALSE, NULL);
  GSettingsSchemaSource *source = own != NULL ? own : system;
  GSettingsSchema *schema =
      source != NULL ? g_settings_schema_source_lookup (source, SCHEMA_ID, TRUE) : NULL;

  if (schema == NULL)
    slw_fail (error, SLW_ERROR_FAILED,
              _("The launcher is not fully installed: its settings schema is missing from %s."),
              dir);
  return schema;
}

GSettings *
slw_settings_new (GSettingsSchema *schema, const SlwGame *game)
{
  g_autofree char *app = g_strdelimit (g_strdup (APP_ID), ".", '/');
  g_autofree char *path = g_strdup_printf ("/%s/games/%s/", app, game->id);

  return g_settings_new_full (schema, NULL, path);
}
