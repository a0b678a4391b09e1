engine_sources += files(
  'build.c',
  'channels.c',
  'draft.c',
  'edit.c',
  'keyring.c',
  'layout.c',
  'notes.c',
  'pack.c',
  'publish.c',
  'retired.c',
  'split.c',
  'store.c',
)

subdir('plain')
