libprotobuf_dep = dependency('protobuf', include_type: 'system', required: false)
if not libprotobuf_dep.found()
  subdir_done()
endif

test_programs += {
  'name': 'corpus',
  'sources': files('files_test.cpp', 'oracle.cpp', 'schema_test.cpp'),
  'dependencies': [tool_dep, libprotobuf_dep],
}
