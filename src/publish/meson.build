engine_sources += files(
  'base.c',
  'build.c',
  'channels.c',
  'displaced.c',
  'draft.c',
  'edit.c',
  'keyring.c',
  'layout.c',
  'notes.c',
  'pack.c',
  'patch.c',
  'prune.c',
  'publish.c',
  'retired.c',
  'split.c',
  'store.c',
)

subdir('plain')
