/* A read-only look at an install, for what needs no scan: launch, resolve and the support report.
 * Blocks. */
#pragma once

#include "core/game.h"
#include "install/summary.h"

typedef struct
{
  SlwRelease *release;
  SlwRules *rules;  /* those that hold for the release */
  GStrv components; /* the installed ones, for slw_rules_wants() */
  SlwChoice choice;
  gboolean below_minimum;
  int game_lock; /* see slw_installed_open(), or -1 */
} SlwInstalled;

/* Fails as SLW_ERROR_NOT_INSTALLED, or as SLW_ERROR_BUSY during a commit. With @lock it first takes
 * the lock that keeps commits away from a running game. The lock lasts until every copy of the
 * close-on-exec descriptor game_lock is closed. A read-only install has none. */
SlwInstalled *slw_installed_open (SlwGame *game, const char *dir, gboolean lock, GError **error);
void slw_installed_free (SlwInstalled *installed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwInstalled, slw_installed_free)

/* Sets SLW_ERROR_NOT_INSTALLED, or SLW_ERROR_UNAVAILABLE if the drive is absent. Returns FALSE. */
gboolean slw_fail_not_installed (const SlwGame *game, const char *dir, GError **error);
