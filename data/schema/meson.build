schema = files('io.github.slipway.Launcher.gschema.xml')

install_data(schema, install_dir: datadir / 'glib-2.0/schemas')
import('gnome').post_install(glib_compile_schemas: true)

# For a launcher that runs from the build tree.
compiled_schemas = import('gnome').compile_schemas(build_by_default: true, depend_files: schema)
