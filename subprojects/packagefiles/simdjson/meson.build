project('simdjson', 'cpp', version: '3.12.3')

simdjson_dep = declare_dependency(
  include_directories: include_directories('singleheader', is_system: true),
  link_with: static_library('simdjson', 'singleheader/simdjson.cpp', build_by_default: false),
)
