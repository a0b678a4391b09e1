#include "app/model/advice.h"

#include "core/error.h"

#include <glib/gi18n-lib.h>

#define LATER N_("Try again in a few minutes. If it goes on, contact support.")
#define OTHER_DRIVE N_("Install the game on another drive.")
#define REPAIR N_("A repair may help. If it does not, copy the report and contact support.")
#define SUPPORT N_("Copy the report and contact support.")

/* Codes with no row are those that only the studio meets. */
static const SlwAdvice advice[SLW_N_ERRORS] = {
  [SLW_ERROR_FAILED] = { N_("Something went wrong"), LATER },
  [SLW_ERROR_GAME_FILE] = { N_("The launcher is not set up correctly"), SUPPORT },
  [SLW_ERROR_NETWORK] = { N_("The server could not be reached"),
                          N_("Check your internet connection, then try again.") },
  [SLW_ERROR_SERVER] = { N_("The server has a problem"), LATER },
  [SLW_ERROR_NOT_FOUND] = { N_("Files are missing from the server"), LATER },
  [SLW_ERROR_TLS] = { N_("The connection is not secure"),
                      N_("Check that this computer’s date and time are right, or try another network.") },
  [SLW_ERROR_INSECURE] = { N_("The connection is not secure"), SUPPORT },
  [SLW_ERROR_WEB_PAGE] = { N_("A web page answered instead of the game’s server"),
                           N_("If this network asks you to sign in, do so in a browser, then try again.") },
  [SLW_ERROR_CORRUPT] = { N_("The download arrived damaged"), LATER },
  [SLW_ERROR_FEED_INVALID] = { N_("The server’s list of files cannot be read"), LATER },
  [SLW_ERROR_FEED_STALE] = { N_("The server is out of date"), LATER },
  [SLW_ERROR_SUPERSEDED] = { N_("The update has changed since it was offered"), LATER },
  [SLW_ERROR_TOO_NEW] = { N_("This launcher is too old"),
                          N_("Update the launcher, then try again.") },
  [SLW_ERROR_SIGNATURE] = { N_("The update could not be proven genuine"),
                            N_("Nothing was changed. Try another network, or contact support.") },
  [SLW_ERROR_WRONG_GAME] = { N_("These files belong to another game"), SUPPORT },
  [SLW_ERROR_NO_RELEASE] = { N_("The game is not available as chosen"),
                             N_("Choose another channel or version in Preferences, or contact support.") },
  [SLW_ERROR_UNSAFE_PATH] = { N_("The update is not safe to install"), SUPPORT },
  [SLW_ERROR_TOO_LARGE] = { N_("The update is too large for this launcher"), SUPPORT },
  [SLW_ERROR_NO_SPACE] = { N_("There is not enough disk space"),
                           N_("Free some space, then try again. What was downloaded is kept.") },
  [SLW_ERROR_PERMISSION] = { N_("The game’s folder may not be changed"),
                             N_("Check the folder’s permissions, or install to another folder.") },
  [SLW_ERROR_READ_ONLY] = { N_("The game’s drive is read-only"), OTHER_DRIVE },
  [SLW_ERROR_NO_EXEC] = { N_("Programs cannot run from the game’s drive"), OTHER_DRIVE },
  [SLW_ERROR_UNAVAILABLE] = { N_("The game’s drive is not connected"),
                              N_("Connect the drive or insert the card, then try again.") },
  [SLW_ERROR_FILESYSTEM] = { N_("The drive cannot hold the game’s files"), OTHER_DRIVE },
  [SLW_ERROR_DISK] = { N_("The disk could not be read or written"),
                       N_("Check that the drive is connected and healthy, then try again.") },
  [SLW_ERROR_BUSY] = { N_("The game’s files are in use"),
                       N_("Quit the game and any other copy of the launcher, then try again.") },
  [SLW_ERROR_NOT_INSTALLED] = { N_("The game is not installed"), REPAIR },
  [SLW_ERROR_UPDATE_REQUIRED] = { N_("This version can no longer be played"),
                                  N_("Update the game to go on playing.") },
  [SLW_ERROR_LAUNCH] = { N_("The game could not be started"), REPAIR },
  [SLW_ERROR_GAME_CRASHED] = { N_("The game closed unexpectedly"), REPAIR },
};

SlwAdvice
slw_advice_for_error (const GError *error)
{
  gboolean known = error->domain == SLW_ERROR && advice[error->code].cause != NULL;
  const SlwAdvice *row = &advice[known ? error->code : SLW_ERROR_FAILED];

  return (SlwAdvice){ _(row->cause), _(row->next_step) };
}
