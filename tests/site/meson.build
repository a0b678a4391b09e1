engine_tests += ['site/address', 'site/retry', 'site/window']
