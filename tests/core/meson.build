engine_tests += [
  'core/digest',
  'core/folder',
  'core/parallel',
  'core/path',
  'core/release',
  'core/text',
]
engine_tests += ['core/log', 'core/meter']
