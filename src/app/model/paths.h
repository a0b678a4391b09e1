/* Where the launcher's own files are: in the build tree if it runs from there, else in its prefix.
 * It needs no environment for either. */
#pragma once

typedef enum
{
  SLW_PATH_SCHEMAS,
  SLW_PATH_ICONS,
  SLW_PATH_LOCALES,
  SLW_PATH_DEMO_GAME,
} SlwPathKind;

/* The first call reads the disk. */
char *slw_paths_dup (SlwPathKind kind);
