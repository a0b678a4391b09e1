engine_sources += files(
  'build.c',
  'plain.c',
)
