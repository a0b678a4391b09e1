engine_sources += files(
  'plain.c',
)
