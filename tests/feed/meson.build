engine_tests += ['feed/game', 'feed/json', 'feed/plain']
