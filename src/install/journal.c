#include "install/journal.h"

#include "core/error.h"
#include "core/path.h"
#include "install/envelope.h"

#include <glib/gi18n-lib.h>

#define TAG "SLWJ"
#define VERSION 1
/* Each step's kind, size and time; then each one's path and staged name, ended by NULs. */
#define TYPE "(a(ttx)ay)"

typedef struct
{
  guint64 kind;
  guint64 size;
  gint64 mtime;
} StoredStep;

SlwJournal *
slw_journal_new (void)
{
  SlwJournal *journal = g_new0 (SlwJournal, 1);

  journal->steps = g_array_new (FALSE, FALSE, sizeof (SlwStep));
  journal->strings = g_string_chunk_new (16384);
  return journal;
}

void
slw_journal_free (SlwJournal *journal)
{
  g_array_unref (journal->steps);
  g_string_chunk_free (journal->strings);
  g_free (journal);
}

void
slw_journal_add (SlwJournal *journal, SlwStep step)
{
  step.path = g_string_chunk_insert (journal->strings, step.path);
  step.staged_name =
      step.staged_name != NULL ? g_string_chunk_insert (journal->strings, step.staged_name) : "";
  g_array_append_val (journal->steps, step);
}

GBytes *
slw_journal_write (const SlwJournal *journal)
{
  guint n_steps = journal->steps->len;
  g_autofree StoredStep *stored = g_new (StoredStep, n_steps);
  GString *names = g_string_new (NULL);
  g_autoptr (GBytes) name_bytes = NULL;

  for (guint i = 0; i < n_steps; i++)
    {
      const SlwStep *step = slw_journal_step (journal, i);

      stored[i] = (StoredStep){ step->kind, step->record.size, step->record.mtime };
      g_string_append_c (g_string_append (names, step->path), '\0');
      g_string_append_c (g_string_append (names, step->staged_name), '\0');
    }

  name_bytes = g_string_free_to_bytes (names);
  return slw_envelope_wrap (
      TAG, VERSION,
      g_variant_new (
          "(@a(ttx)@ay)",
          g_variant_new_fixed_array (G_VARIANT_TYPE ("(ttx)"), stored, n_steps, sizeof *stored),
          g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, name_bytes, TRUE)));
}

/* Takes the next name off the front of @names, or returns NULL. */
static const char *
take_name (const char **names, gsize *length)
{
  const char *name = *names;
  const char *end = *length > 0 ? memchr (name, '\0', *length) : NULL;

  if (end == NULL)
    return NULL;

  *names = end + 1;
  *length -= *names - name;
  return name;
}

static gboolean
step_is_safe (const SlwStep *step)
{
  return step->path != NULL && step->staged_name != NULL && slw_path_check (step->path, NULL)
         && (step->kind != SLW_STEP_PLACE
             || (slw_path_check (step->staged_name, NULL)
                 && strchr (step->staged_name, '/') == NULL));
}

SlwJournal *
slw_journal_read (GBytes *bytes, GError **error)
{
  g_autoptr (GVariant) content = slw_envelope_unwrap (bytes, TAG, VERSION, TYPE, error);
  g_autoptr (SlwJournal) journal = slw_journal_new ();
  g_autoptr (GVariant) step_column = NULL;
  g_autoptr (GVariant) name_column = NULL;
  const StoredStep *stored;
  const char *names;
  gsize n_steps;
  gsize length;

  if (content == NULL)
    return NULL;

  g_variant_get (content, "(@a(ttx)@ay)", &step_column, &name_column);
  stored = g_variant_get_fixed_array (step_column, &n_steps, sizeof *stored);
  names = g_variant_get_fixed_array (name_column, &length, 1);

  for (gsize i = 0; i < n_steps; i++)
    {
      SlwStep step = { .kind = stored[i].kind, .record = { stored[i].size, stored[i].mtime, 0 } };

      step.path = take_name (&names, &length);
      step.staged_name = take_name (&names, &length);
      if (stored[i].kind > SLW_STEP_PLACE || !step_is_safe (&step))
        {
          slw_fail (error, SLW_ERROR_CORRUPT, _("The launcher’s record of the install is damaged"));
          return NULL;
        }
      slw_journal_add (journal, step);
    }

  return g_steal_pointer (&journal);
}
