test_programs += {'name': 'json_write', 'sources': files('write_test.cpp')}
test_programs += {
  'name': 'json_read',
  'sources': files('members_test.cpp', 'read_test.cpp', 'well_known_test.cpp'),
  'dependencies': tfproto_json_dep,
}
