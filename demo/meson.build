# The build publishes the demo with the command that it has just built, so that has to run here.
if not get_option('demo') or not get_option('gui') or branded or meson.is_cross_build()
  subdir_done()
endif

harbor_run = executable(
  'harbor-run',
  files('game/level.c', 'game/main.c', 'game/voyage.c'),
  dependencies: [
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    cc.find_library('m', required: false),
  ],
)

custom_target(
  'demo',
  command: [python, files('studio.py'), slipway, harbor_run, '@OUTDIR@'],
  depend_files: files(
    'banner.svg',
    'game.ini.in',
    'releases/1.0.txt',
    'releases/1.0/boat.svg',
    'releases/1.0/crate.svg',
    'releases/1.0/level.ini',
    'releases/1.0/rock.svg',
    'releases/1.0/sea.svg',
    'releases/1.1.txt',
    'releases/1.1/lantern.svg',
    'releases/1.1/level.ini',
    'releases/1.1/sea.svg',
  ),
  output: ['game.ini', 'banner.svg', 'site'],
  install: true,
  install_dir: pkgdatadir / 'demo',
)
