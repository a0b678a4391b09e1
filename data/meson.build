datadir = get_option('prefix') / get_option('datadir')
pkgdatadir = datadir / 'slipway'
python = find_program('python3')
branding_tool = [python, files('branding.py')]
branded = get_option('branding') != ''

if branded
  branding = meson.project_source_root() / get_option('branding')
  checked = run_command(branding_tool, 'check', branding, check: false)
  if checked.returncode() != 0
    error(checked.stderr().strip())
  endif
  found = checked.stdout().split()
  app_id = found[0]
  icon = found[1]
  icon_size = found[2]
  metainfo = files(branding / 'metainfo.xml')
  # Reading it makes Meson configure again when it changes, as a new app id needs.
  import('fs').read(metainfo[0])

  install_subdir(
    branding,
    install_dir: pkgdatadir / 'game',
    strip_directory: true,
    exclude_directories: ['.git'],
    exclude_files: ['flatpak.json', 'metainfo.xml', icon],
  )
  if get_option('gui')
    install_data(
      branding / icon,
      install_dir: datadir / 'icons/hicolor' / icon_size / 'apps',
      rename: icon.replace('icon', app_id),
    )
  endif
else
  app_id = 'io.github.slipway.Launcher'
  metainfo = files('metainfo.xml')
endif

config.set_quoted('APP_ID', app_id)
config.set_quoted('PKGDATADIR', pkgdatadir)
# The installed game file of a branded build, or "".
config.set_quoted('BRANDED_GAME_FILE', branded ? pkgdatadir / 'game/game.ini' : '')

install_man('man/slipway.1')
install_data('completion/slipway', install_dir: datadir / 'bash-completion/completions')

if get_option('gui')
  install_man('man/slipway-launcher.1')
  install_symlink(
    'slipway-launcher',
    pointing_to: 'slipway',
    install_dir: datadir / 'bash-completion/completions',
  )

  custom_target(
    input: metainfo,
    output: f'@app_id@.desktop',
    command: [
      branding_tool,
      'desktop',
      '@INPUT@',
      '@OUTPUT@',
      get_option('prefix') / get_option('bindir') / 'slipway-launcher',
    ],
    install: true,
    install_dir: datadir / 'applications',
  )
  custom_target(
    input: metainfo,
    output: f'@app_id@.metainfo.xml',
    command: [branding_tool, 'metainfo', '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: datadir / 'metainfo',
  )
endif

if get_option('gui')
  subdir('icons')
  subdir('schema')
endif
