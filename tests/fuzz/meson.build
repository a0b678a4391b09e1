# Each target is built twice: as a test that replays its corpus, and with -Dfuzzing=true for libFuzzer.
fuzz_sample = static_library('fuzz-sample', 'sample.c', dependencies: engine_dep)
fuzz_replay = static_library('fuzz-replay', 'replay.c', dependencies: engine_dep)
fuzz_entry = static_library('fuzz-entry', 'libfuzzer.c', dependencies: engine_dep)

foreach name : ['game', 'index', 'journal', 'ledger', 'native-feed', 'patch', 'plain']
  target = static_library(f'target-@name@', f'@name@.c', dependencies: engine_dep)
  test(
    f'fuzz-@name@',
    executable(
      f'replay-@name@',
      link_whole: [fuzz_replay, target, fuzz_sample],
      dependencies: engine_dep,
    ),
    env: test_env,
    args: [meson.current_source_dir() / 'corpus' / name],
    protocol: 'tap',
    suite: 'engine',
  )
  if get_option('fuzzing')
    executable(
      f'fuzz-@name@',
      link_whole: [fuzz_entry, target, fuzz_sample],
      link_args: '-fsanitize=fuzzer',
      dependencies: engine_dep,
    )
  endif
endforeach
