# Tools of the pytest files here.
shared_module('saboteur', 'saboteur.c', name_prefix: '', override_options: ['b_sanitize=none'])
executable('forger', 'forger.c', dependencies: engine_dep)
