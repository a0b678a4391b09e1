engine_sources += files(
  'keeper.c',
  'launch.c',
  'location.c',
  'program.c',
  'redact.c',
  'report.c',
  'resolve.c',
  'transaction.c',
)
