engine_sources += files(
  'feed.c',
  'frame.c',
  'index.c',
)
