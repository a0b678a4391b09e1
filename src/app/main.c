#include "app/application.h"
#include "app/model/paths.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

int
main (int argc, char **argv)
{
  g_autofree char *locales = slw_paths_dup (SLW_PATH_LOCALES);
  g_autoptr (GApplication) application = NULL;

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, locales);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  application = slw_application_new ();
  return g_application_run (application, argc, argv);
}
