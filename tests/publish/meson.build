engine_tests += [
  'publish/chunker',
  'publish/feed',
  'publish/frame',
  'publish/index',
]
