test_programs += {
  'name': 'text',
  'sources': files('proto_test.cpp', 'read_test.cpp', 'write_test.cpp'),
}
