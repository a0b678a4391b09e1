engine_sources += files(
  'address.c',
  'alarm.c',
  'client.c',
  'local.c',
  'message.c',
  'server.c',
  'throttle.c',
  'transfer.c',
  'trust.c',
)
