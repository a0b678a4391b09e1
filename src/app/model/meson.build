model_dep = declare_dependency(
  link_with: static_library(
    'slipway-model',
    files(
      'advice.c',
      'buttons.c',
      'cards.c',
      'launcher.c',
      'launcher-commands.c',
      'launcher-flow.c',
      'launcher-location.c',
      'launcher-play.c',
      'launcher-progress.c',
      'launcher-report.c',
      'paths.c',
      'settings.c',
      'situation.c',
      'view.c',
      'worker.c',
    ),
    dependencies: engine_dep,
  ),
  dependencies: engine_dep,
)
