engine_sources += files(
  'feed.c',
  'index.c',
)
