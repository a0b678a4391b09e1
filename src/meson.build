configure_file(output: 'config.h', configuration: config)

engine_deps = [
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system'),
  dependency('libcrypto', version: '>= 3.0', include_type: 'system'),
  dependency('libsoup-3.0', version: '>= 3.2', include_type: 'system'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('libxxhash', version: '>= 0.8', include_type: 'system'),
  dependency('libzstd', version: '>= 1.5', include_type: 'system'),
  cc.find_library('m', required: false),
]

engine_sources = []
if get_option('b_sanitize') == 'thread'
  engine_sources += files('../build-aux/tsan-glib.c')
endif
subdir('core')
subdir('feed')
subdir('net')
subdir('site')
subdir('install')
subdir('publish')

engine_dep = declare_dependency(
  link_with: static_library('slipway', engine_sources, dependencies: engine_deps),
  include_directories: include_directories('.'),
  dependencies: engine_deps,
)

subdir('cli')
if get_option('gui')
  subdir('app')
endif
