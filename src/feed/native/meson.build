engine_sources += files(
  'column.c',
  'delta-write.c',
  'delta.c',
  'feed-read.c',
  'feed-write.c',
  'feed.c',
  'frame.c',
  'header.c',
  'index-object.c',
  'index.c',
  'key.c',
  'sources.c',
)
