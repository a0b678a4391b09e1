app_id = 'io.github.slipway.Launcher'
branded = false
pkgdatadir = get_option('prefix') / get_option('datadir') / 'slipway'

config.set_quoted('APP_ID', app_id)
config.set_quoted('PKGDATADIR', pkgdatadir)
# The installed game file of a branded build, or "".
config.set_quoted('BRANDED_GAME_FILE', '')
