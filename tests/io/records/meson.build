test_programs += {
  'name': 'records',
  'cpp_args': compact,
  'sources': files('events_test.cpp', 'example_test.cpp', 'records_test.cpp', 'without_zlib_test.cpp'),
  'dependencies': zlib_dep,
}
