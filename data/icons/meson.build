if not branded
  install_data(f'@app_id@.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
  install_data(f'@app_id@-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')
  # For a launcher that runs from the build tree.
  import('fs').copyfile(f'@app_id@.svg')
endif
