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

gboolean
slw_transaction_select_components (SlwTransaction *self, GError **error)
{
  gboolean is_new = (self->chosen & SLW_CHOOSE_COMPONENTS) != 0;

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
