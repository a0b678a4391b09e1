engine_sources += files(
  'launch.c',
  'location.c',
  'report.c',
  'resolve.c',
  'transaction.c',
)
