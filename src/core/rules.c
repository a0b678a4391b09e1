#include "core/rules.h"

#include "core/error.h"
#include "core/keyfile.h"
#include "core/typed.h"

#include <glib/gi18n-lib.h>

#define COMPONENT_PREFIX "Component "
#define MAX_ID_LENGTH 64

static void
component_free (gpointer data)
{
  SlwComponent *component = data;

  g_free (component->id);
  g_free (component->name);
  g_clear_pointer (&component->paths, slw_globs_free);
  g_strfreev (component->requirements);
  g_free (component);
}

static void
rules_clear (gpointer data)
{
  SlwRules *rules = data;

  g_strfreev (rules->exec);
  slw_globs_free (rules->keep);
  g_ptr_array_unref (rules->components);
  g_free (rules->text);
}

SlwRules *
slw_rules_ref (SlwRules *rules)
{
  return g_atomic_rc_box_acquire (rules);
}

void
slw_rules_unref (SlwRules *rules)
{
  g_atomic_rc_box_release_full (rules, rules_clear);
}

gboolean
slw_rules_check_id (const char *id, GError **error)
{
  gsize length = strspn (id, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-");

  if (!g_ascii_isalnum (id[0]) || id[length] != '\0' || length > MAX_ID_LENGTH)
    return slw_fail (
        error, SLW_ERROR_GAME_FILE,
        _("“%s” cannot be an id. Use up to %u ASCII letters, digits, “.”, “_” and “-”, and start with a letter or a digit."),
        id, MAX_ID_LENGTH);
  return TRUE;
}

const char *const *
slw_rules_get_keys (const char *group)
{
  static const char *const game_keys[] = { "Exec", "Keep", NULL };
  static const char *const component_keys[] = { "Name", "Paths", "Requires", "Default", NULL };

  if (g_str_equal (group, SLW_GAME_GROUP))
    return game_keys;
  return g_str_has_prefix (group, COMPONENT_PREFIX) ? component_keys : NULL;
}

SlwGlobs *
slw_rules_read_globs (GKeyFile *file, const char *group, const char *key)
{
  g_auto (GStrv) patterns = slw_keyfile_dup_list (file, group, key);

  return slw_globs_new ((const char *const *) patterns);
}

static gboolean
read_exec (SlwRules *rules, GKeyFile *file, GError **error)
{
  g_autofree char *command = g_key_file_get_value (file, SLW_GAME_GROUP, "Exec", NULL);
  g_autoptr (GError) cause = NULL;

  if (!command || command[0] == '\0')
    return TRUE;
  if (!g_shell_parse_argv (command, NULL, &rules->exec, &cause))
    return slw_fail (error, SLW_ERROR_GAME_FILE, _("Exec is not quoted as in a shell: %s"),
                     cause->message);
  if (rules->exec[0][0] == '\0')
    return slw_fail (error, SLW_ERROR_GAME_FILE, _("Exec names no program."));
  return TRUE;
}

static gboolean
read_component (SlwRules *rules, GKeyFile *file, const char *group, GError **error)
{
  g_autofree char *id = g_strstrip (g_strdup (group + strlen (COMPONENT_PREFIX)));
  g_auto (GStrv) paths = slw_keyfile_dup_list (file, group, "Paths");

  if (!slw_rules_check_id (id, error))
    return FALSE;
  if (slw_rules_find_component (rules, id))
    return slw_fail (error, SLW_ERROR_GAME_FILE, _("There are two components named “%s”."), id);
  if (rules->components->len == SLW_MAX_COMPONENTS)
    return slw_fail (error, SLW_ERROR_GAME_FILE, _("A game may have at most %'u components."),
                     SLW_MAX_COMPONENTS);

  SlwComponent *component = g_new0 (SlwComponent, 1);
  g_ptr_array_add (rules->components, component);
  component->id = g_strdup (id);
  component->name = slw_keyfile_dup_translated (file, group, "Name");
  if (!component->name)
    component->name = g_strdup (id);
  component->paths = slw_rules_read_globs (file, group, "Paths");
  component->requirements = slw_keyfile_dup_list (file, group, "Requires");

  if (!paths[0] && !component->requirements[0])
    return slw_fail (error, SLW_ERROR_GAME_FILE, _("The component “%s” has no Paths."), id);
  return slw_keyfile_get_boolean (file, group, "Default", &component->is_default, error);
}

static gboolean
check_requirements (const SlwRules *rules, GError **error)
{
  for (guint i = 0; i < rules->components->len; i++)
    {
      const SlwComponent *component = rules->components->pdata[i];

      for (GStrv id = component->requirements; *id; id++)
        if (!slw_rules_find_component (rules, *id))
          return slw_fail (error, SLW_ERROR_GAME_FILE,
                           _("The component “%s” requires “%s”, which does not exist."),
                           component->id, *id);
    }
  return TRUE;
}

static void
record_group (GString *text, GKeyFile *file, const char *group)
{
  g_auto (GStrv) keys = g_key_file_get_keys (file, group, NULL, NULL);

  g_string_append_printf (text, "[%s]\n", group);
  for (GStrv key = keys; *key; key++)
    if (slw_keyfile_knows_key (slw_rules_get_keys (group), *key))
      {
        g_autofree char *value = g_key_file_get_value (file, group, *key, NULL);

        g_string_append_printf (text, "%s=%s\n", *key, value);
      }
}

SlwRules *
slw_rules_read (GKeyFile *file, GError **error)
{
  g_autoptr (SlwRules) rules = g_atomic_rc_box_new0 (SlwRules);
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  rules->keep = slw_rules_read_globs (file, SLW_GAME_GROUP, "Keep");
  rules->components = g_ptr_array_new_with_free_func (component_free);
  for (GStrv group = groups; *group; group++)
    {
      if (g_str_has_prefix (*group, COMPONENT_PREFIX)
          && !read_component (rules, file, *group, error))
        return NULL;
      if (slw_rules_get_keys (*group))
        record_group (text, file, *group);
    }
  if (!read_exec (rules, file, error) || !check_requirements (rules, error))
    return NULL;

  rules->text = g_string_free (g_steal_pointer (&text), FALSE);
  return g_steal_pointer (&rules);
}

SlwRules *
slw_rules_parse (const char *text, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GKeyFile) file = slw_keyfile_parse (text, strlen (text), &cause);
  SlwRules *rules = file ? slw_rules_read (file, &cause) : NULL;

  if (!rules)
    slw_fail (error, SLW_ERROR_FEED_INVALID, _("The release’s rules cannot be read: %s"),
              cause->message);
  return rules;
}

SlwRules *
slw_rules_for_release (const SlwRelease *release, SlwRules *fallback, GError **error)
{
  SlwRules *rules =
      release->rules ? slw_rules_parse (release->rules, error) : slw_rules_ref (fallback);

  if (rules && rules != fallback && !rules->exec)
    rules->exec = g_strdupv (fallback->exec);
  return rules;
}

char *
slw_rules_dup_program (const SlwRules *rules)
{
  if (!rules->exec || g_path_is_absolute (rules->exec[0]))
    return NULL;
  return slw_typed_path (g_strdup (rules->exec[0]));
}

const SlwComponent *
slw_rules_find_component (const SlwRules *rules, const char *id)
{
  for (guint i = 0; i < rules->components->len; i++)
    {
      const SlwComponent *component = rules->components->pdata[i];

      if (g_str_equal (component->id, id))
        return component;
    }
  return NULL;
}

GStrv
slw_rules_select (const SlwRules *rules, const char *const *chosen)
{
  g_autoptr (GHashTable) selected = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  GQueue pending = G_QUEUE_INIT;

  for (guint i = 0; i < rules->components->len; i++)
    {
      SlwComponent *component = rules->components->pdata[i];

      if (chosen ? g_strv_contains (chosen, component->id) : component->is_default)
        g_queue_push_tail (&pending, component->id);
    }
  for (char *id; (id = g_queue_pop_head (&pending));)
    if (g_hash_table_add (selected, id))
      for (GStrv other = slw_rules_find_component (rules, id)->requirements; *other; other++)
        g_queue_push_tail (&pending, *other);

  for (guint i = 0; i < rules->components->len; i++)
    {
      const SlwComponent *component = rules->components->pdata[i];

      if (g_hash_table_contains (selected, component->id))
        g_strv_builder_add (ids, component->id);
    }
  return g_strv_builder_end (ids);
}

gboolean
slw_rules_wants (const SlwRules *rules, const char *const *selected, const char *path)
{
  gboolean optional = FALSE;

  for (guint i = 0; i < rules->components->len; i++)
    {
      const SlwComponent *component = rules->components->pdata[i];

      if (!slw_globs_match (component->paths, path))
        continue;
      if (selected && g_strv_contains (selected, component->id))
        return TRUE;
      optional = TRUE;
    }
  return !optional;
}
