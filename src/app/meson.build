subdir('model')

ui_dir = meson.project_source_root() / 'ui'

launcher_program = executable(
  'slipway-launcher',
  files(
    'application.c',
    'banner.c',
    'bar-layout.c',
    'card-row.c',
    'chooser.c',
    'desktop.c',
    'instance.c',
    'main.c',
    'network.c',
    'page.c',
    'preferences.c',
    'status-bar.c',
    'welcome.c',
    'window.c',
    'window-actions.c',
  ),
  import('gnome').compile_resources(
    'resources',
    ui_dir / 'slipway.gresource.xml',
    source_dir: ui_dir,
    c_name: 'slw',
  ),
  c_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
    '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  ],
  dependencies: [
    model_dep,
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  ],
  install: true,
)
