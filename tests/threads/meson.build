# Without ThreadSanitizer, it could only pass.
threads_exe = executable(
  'threads_test',
  'threads_test.cpp',
  dependencies: [test_dep, tfproto_json_dep, dependency('threads')],
  override_options: ['optimization=0'],
  build_by_default: false,
)
if get_option('b_sanitize').contains('thread')
  test('threads', threads_exe, env: test_env)
endif
