#include "core/globs.h"

#include <string.h>

struct SlwGlobs
{
  GPtrArray *specs;
};

static void
add_pattern (SlwGlobs *globs, const char *typed)
{
  g_autofree char *copy = g_strdelimit (g_strstrip (g_strdup (typed)), "\\", '/');
  g_autofree char *inside = NULL;
  char *pattern = copy;

  while (pattern[0] == '/' || g_str_has_prefix (pattern, "./"))
    pattern++;
  while (g_str_has_suffix (pattern, "/"))
    pattern[strlen (pattern) - 1] = '\0';

  inside = g_strconcat (pattern, "/*", NULL);
  g_ptr_array_add (globs->specs, g_pattern_spec_new (pattern));
  g_ptr_array_add (globs->specs, g_pattern_spec_new (inside));

  /* In the globs that people know from git, a leading double star stands for no folder too. */
  if (g_str_has_prefix (pattern, "**/") && !g_str_has_prefix (pattern + 3, "**/"))
    {
      g_ptr_array_add (globs->specs, g_pattern_spec_new (pattern + 3));
      g_ptr_array_add (globs->specs, g_pattern_spec_new (inside + 3));
    }
}

SlwGlobs *
slw_globs_new (const char *const *patterns)
{
  SlwGlobs *globs = g_new0 (SlwGlobs, 1);

  globs->specs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_pattern_spec_free);
  for (; patterns != NULL && *patterns != NULL; patterns++)
    add_pattern (globs, *patterns);

  return globs;
}

void
slw_globs_free (SlwGlobs *globs)
{
  g_ptr_array_unref (globs->specs);
  g_free (globs);
}

gboolean
slw_globs_match (const SlwGlobs *globs, const char *path)
{
  for (guint i = 0; i < globs->specs->len; i++)
    if (g_pattern_spec_match_string (globs->specs->pdata[i], path))
      return TRUE;

  return FALSE;
}
