#include "install/installed.h"

#include "core/error.h"
#include "install/commit.h"
#include "install/location.h"

#include <glib/gi18n-lib.h>

void
slw_installed_free (SlwInstalled *installed)
{
  g_clear_pointer (&installed->release, slw_release_unref);
  g_clear_pointer (&installed->rules, slw_rules_unref);
  g_strfreev (installed->components);
  slw_choice_clear (&installed->choice);
  slw_fd_clear (&installed->game_lock);
  g_free (installed);
}

gboolean
slw_fail_not_installed (const SlwGame *game, const char *dir, GError **error)
{
  return slw_location_check_drive (game, dir, error)
         && slw_fail (error, SLW_ERROR_NOT_INSTALLED, _("The game is not installed in “%s”"), dir);
}

static gboolean
load (SlwInstalled *installed, SlwGame *game, const SlwInstallDir *dir, GError **error)
{
  g_autoptr (SlwLedger) ledger = NULL;

  if (slw_commit_is_half_done (dir))
    return slw_fail (error, SLW_ERROR_BUSY, _("An update of “%s” is not finished"), dir->path);

  ledger = slw_ledger_load (dir, game, error);
  if (ledger == NULL)
    return FALSE;
  if (ledger->damaged)
    return slw_fail (error, SLW_ERROR_NOT_INSTALLED,
                     _("The record of the install in “%s” is damaged. Repair the game."),
                     dir->path);
  if (ledger->release == NULL)
    return slw_fail_not_installed (game, dir->path, error);

  installed->release = slw_release_ref (ledger->release);
  installed->components = g_strdupv (ledger->components);
  installed->below_minimum = ledger->below_minimum;
  slw_choice_copy (&installed->choice, &ledger->choice);
  installed->rules = slw_rules_for_release (ledger->release, game->rules, error);

  return installed->rules != NULL;
}

SlwInstalled *
slw_installed_open (SlwGame *game, const char *dir, gboolean lock, GError **error)
{
  g_autoptr (SlwInstallDir) opened = slw_install_dir_open (dir, error);
  g_autoptr (SlwInstalled) installed = g_new0 (SlwInstalled, 1);

  installed->game_lock = -1;
  if (opened == NULL)
    return NULL;
  if (lock && opened->state >= 0
      && !slw_install_dir_lock_for_game (opened, &installed->game_lock, error))
    return NULL;

  return load (installed, game, opened, error) ? g_steal_pointer (&installed) : NULL;
}
