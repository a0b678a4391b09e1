foreach unit : ['launcher', 'wording']
  test(
    f'app-@unit@',
    executable(f'test-app-@unit@', f'test-@unit@.c', dependencies: model_dep),
    depends: compiled_schemas,
    env: test_env,
    protocol: 'tap',
    suite: 'app',
    timeout: 300,
  )
endforeach
