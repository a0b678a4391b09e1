if not branded
  # The copy is for a launcher that runs from the build tree.
  configure_file(
    input: f'@app_id@.svg',
    output: '@PLAINNAME@',
    copy: true,
    install_dir: datadir / 'icons/hicolor/scalable/apps',
  )
  install_data(f'@app_id@-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')
endif
