/* Which of the target's components a transaction installs. */
#include "core/error.h"
#include "install/transaction-private.h"

#include <glib/gi18n-lib.h>

static gboolean
has_id (GStrv list, const char *id)
{
  return list != NULL && g_strv_contains ((const char *const *) list, id);
}

static void
add_id (GStrv *list, const char *id)
{
  guint length = *list != NULL ? g_strv_length (*list) : 0;

  *list = g_renew (char *, *list, length + 2);
  (*list)[length] = g_strdup (id);
  (*list)[length + 1] = NULL;
}

/* An earlier choice may name a component that only other releases have. */
static gboolean
check_wish (const SlwTransaction *self, GError **error)
{
  for (char **id = self->choice.components; *id != NULL; id++)
    if (slw_rules_find_component (self->rules, *id) == NULL
        && !has_id (self->ledger->choice.components, *id))
      return slw_fail (error, SLW_ERROR_NO_RELEASE, _("The game has no component “%s”"), *id);

  return TRUE;
}

/* A choice is made among the components of its day. One that comes later takes its default. */
static void
complete_choice (SlwChoice *choice, const SlwRules *rules, gboolean is_new)
{
  for (guint i = 0; i < rules->components->len; i++)
    {
      const SlwComponent *component = rules->components->pdata[i];

      if (has_id (choice->components, component->id) || has_id (choice->declined, component->id))
        continue;

      if (is_new)
        add_id (&choice->declined, component->id);
      else if (component->is_default)
        add_id (&choice->components, component->id);
    }
}

/* Whether the folder has most of the files that @component would add to @selected. */
static gboolean
is_on_disk (const SlwTransaction *self, const SlwComponent *component, GStrv selected)
{
  g_auto (SlwCursor) cursor = SLW_CURSOR_INIT (self->dir->root);
  int balance = 0;

  for (guint i = 0; i < self->target->files->len; i++)
    {
      const char *path = slw_release_file (self->target, i)->path;
      struct stat info;

      if (slw_globs_match (component->paths, path)
          && !slw_rules_wants (self->rules, (const char *const *) selected, path))
        balance += slw_cursor_stat (&cursor, path, &info) ? 1 : -1;
    }

  return balance > 0;
}

/* With no ledger, the folder tells what was chosen. Left out, those files would never be updated.
 */
static void
recover_choice (SlwTransaction *self)
{
  g_auto (GStrv) selected = slw_rules_select (self->rules, NULL);
  guint n_defaults = g_strv_length (selected);

  for (guint i = 0; i < self->rules->components->len; i++)
    {
      const SlwComponent *component = self->rules->components->pdata[i];

      if (!has_id (selected, component->id) && is_on_disk (self, component, selected))
        add_id (&selected, component->id);
    }

  if (g_strv_length (selected) > n_defaults)
    self->choice.components = g_steal_pointer (&selected);
}

gboolean
slw_transaction_select_components (SlwTransaction *self, GError **error)
{
  gboolean is_new = (self->chosen & SLW_CHOOSE_COMPONENTS) != 0;

  if (!is_new && self->choice.components == NULL && self->ledger->release == NULL
      && self->dir->root >= 0)
    recover_choice (self);

  if (self->choice.components == NULL)
    g_clear_pointer (&self->choice.declined, g_strfreev);
  else if (is_new && !check_wish (self, error))
    return FALSE;
  else
    complete_choice (&self->choice, self->rules, is_new);

  g_strfreev (self->components);
  self->components = slw_rules_select (self->rules, (const char *const *) self->choice.components);
  return TRUE;
}
