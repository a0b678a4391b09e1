engine_sources += files(
  'json-scan.c',
  'json.c',
)

subdir('native')
subdir('plain')
