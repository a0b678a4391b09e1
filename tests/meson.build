# Only the slow unwinder sees through GLib to the function that a suppression names.
suppressions = meson.current_source_dir() / 'lsan.supp'
test_env = environment(
  {
    'G_DEBUG': 'fatal-warnings',
    'GSETTINGS_BACKEND': 'memory',
    'G_TEST_SRCDIR': meson.current_source_dir(),
    'LC_ALL': 'C.UTF-8',
    'LSAN_OPTIONS': f'suppressions="@suppressions@":fast_unwind_on_malloc=0',
  },
)

# Each folder adds the names of its GLib test programs that need only the engine:
# 'core/path' is core/test-path.c.
engine_tests = []
subdir('core')
subdir('feed')
subdir('site')
subdir('install')
subdir('publish')
subdir('cli')
subdir('fuzz')
subdir('packaging')
if get_option('gui')
  subdir('app')
endif

foreach name : engine_tests
  area = name.split('/')[0]
  unit = name.split('/')[1]
  test(
    f'@area@-@unit@',
    executable(f'test-@area@-@unit@', area / f'test-@unit@.c', dependencies: engine_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'engine',
  )
endforeach
