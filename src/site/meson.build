engine_sources += files(
  'site.c',
)
