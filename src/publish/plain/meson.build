engine_sources += files(
  'copy.c',
  'plain.c',
)
