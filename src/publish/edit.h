/* One locked change of a site's feed: read it, let the caller change it, sign it, replace it. Until
 * the commit, players see nothing of it. */
#pragma once

#include "core/game.h"
#include "publish/store.h"

typedef struct
{
  const char *site;
  const SlwGame *game;          /* may be NULL, unless the site is new */
  const char *const *key_paths; /* see slw_keyring_load() */
  gboolean new_site;
  gboolean retire_keys; /* go on although a key that signed the feed is not among them */
  gboolean dry_run;     /* it needs no key, and must not be committed */
} SlwEditOptions;

typedef struct
{
  SlwStore *store;
  SlwFeed *feed;       /* with the serial that it will be written with */
  GPtrArray *keys;     /* SlwKey */
  GHashTable *roots;   /* what the feed named at the start */
  GHashTable *retired; /* see retired.h */
} SlwEdit;

SlwEdit *slw_edit_begin (const SlwEditOptions *options, GError **error);
void slw_edit_free (SlwEdit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwEdit, slw_edit_free)

/* Adds to the retired table what the feed has stopped naming, and says whether there was any. */
gboolean slw_edit_retire (SlwEdit *edit);

/* Records what was retired, then replaces the feed. */
gboolean slw_edit_commit (SlwEdit *edit, GError **error);
