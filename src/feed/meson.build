engine_sources += files(
  'json.c',
)

subdir('native')
subdir('plain')
