/* What a transaction will leave in the ledger, and whether that differs from what is there. */
#include "install/transaction-private.h"

static gboolean
target_is_installed (const SlwTransaction *self)
{
  const SlwRelease *installed = self->ledger->release;

  return installed != NULL && slw_digest_equal (&installed->id, &self->target->id)
         && g_strcmp0 (installed->game_version, self->target->game_version) == 0;
}

/* A repair keeps to the installed release, so a newer bundled copy is still due after it. */
static gboolean
has_weighed_bundle (const SlwTransaction *self)
{
  return self->bundle != NULL && !(self->intent == SLW_INTENT_REPAIR && target_is_installed (self));
}

gboolean
slw_transaction_note_offer (SlwTransaction *self)
{
  SlwLedger *ledger = self->ledger;
  gboolean news = FALSE;

  if (self->offer == NULL)
    return FALSE;

  if (self->offer->serial > slw_ledger_get_serial (ledger, self->game->feed))
    {
      slw_ledger_set_serial (ledger, self->game->feed, self->offer->serial);
      news = TRUE;
    }

  /* Another channel's minimum does not bind a player who has only looked at it. */
  if (g_strcmp0 (self->choice.channel, ledger->choice.channel) == 0
      && ledger->below_minimum != self->offer->below_minimum)
    {
      ledger->below_minimum = self->offer->below_minimum;
      news = TRUE;
    }

  return news;
}

/* So that the ledger's release can tell the size of a repair with no network. */
static void
learn_lengths (SlwRelease *release)
{
  for (guint i = 0; i < release->sources->len; i++)
    {
      SlwSource *source = slw_release_source (release, i);

      if (source->encoding == SLW_ENCODING_RAW && source->length == SLW_SIZE_UNKNOWN)
        source->length = slw_release_piece (release, source->yields[0].piece)->size;
    }
}

SlwLedger *
slw_transaction_dup_next_ledger (const SlwTransaction *self)
{
  const SlwSurvey *target = self->scan->target;
  SlwLedger *next = slw_ledger_new_after (self->ledger);

  if (self->intent == SLW_INTENT_UNINSTALL)
    return next;

  learn_lengths (self->target);
  next->release = slw_release_ref (self->target);
  next->records = g_memdup2 (target->records, self->target->files->len * sizeof *target->records);
  next->quick = g_memdup2 (target->quick, self->target->pieces->len * sizeof *target->quick);
  g_strfreev (next->components);
  next->components = g_strdupv (self->components);
  next->ignore_modes = self->ignore_modes;
  next->filesystem = slw_install_dir_get_filesystem (self->dir);
  next->below_minimum =
      target_is_installed (self)
      && (self->offer != NULL ? self->offer->below_minimum : self->ledger->below_minimum);
  slw_choice_copy (&next->choice, &self->choice);
  if (has_weighed_bundle (self))
    next->bundle = self->bundle->id;

  return next;
}

/* With no word from the feed, a manifest that an in-game updater saved is the newer one. */
gboolean
slw_transaction_replaces_manifest (const SlwTransaction *self)
{
  if (self->intent == SLW_INTENT_LOCAL && self->target == self->ledger->release)
    return self->scan->manifest == SLW_MANIFEST_ABSENT;

  return self->scan->manifest != SLW_MANIFEST_CURRENT;
}

gboolean
slw_transaction_changes_folder (const SlwTransaction *self)
{
  const SlwRelease *installed = self->ledger->release;

  return self->plan->files > 0 || self->plan->files_removed > 0
         || self->intent == SLW_INTENT_UNINSTALL || slw_transaction_replaces_manifest (self)
         || (installed != NULL && installed->manifest_name != NULL
             && g_strcmp0 (installed->manifest_name, self->target->manifest_name) != 0);
}

SlwLedgerChange
slw_transaction_changes_ledger (const SlwTransaction *self)
{
  const SlwLedger *ledger = self->ledger;
  SlwLedgerChange change = SLW_LEDGER_SAME;

  if (!target_is_installed (self) || ledger->release->files->len != self->target->files->len
      || !slw_choice_equal (&self->choice, &ledger->choice)
      || !g_strv_equal ((const char *const *) self->components,
                        (const char *const *) ledger->components))
    return SLW_LEDGER_CHANGED;

  if (has_weighed_bundle (self) && !slw_digest_equal (&self->bundle->id, &ledger->bundle))
    change = SLW_LEDGER_REFRESHED;

  for (guint i = 0; i < self->target->files->len; i++)
    {
      const SlwRecord *before = &ledger->records[i];
      const SlwRecord *after = &self->scan->target->records[i];

      if (slw_record_is_ours (before) != slw_record_is_ours (after))
        return SLW_LEDGER_CHANGED;
      if (slw_record_is_ours (after)
          && (before->size != after->size || before->mtime != after->mtime
              || before->flags != after->flags))
        change = SLW_LEDGER_REFRESHED;
    }

  return change;
}
