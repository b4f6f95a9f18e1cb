test_programs += {
  'name': 'tf_rules',
  'cpp_args': compact,
  'sources': files('all.cpp'),
  'slow_to_build': true,
}
