engine_sources += files(
  'throttle.c',
)
