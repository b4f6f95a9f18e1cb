generator_exe = executable(
  'protoc-gen-tfproto',
  files('header.cpp', 'main.cpp', 'members.cpp', 'naming.cpp', 'schema.cpp'),
  dependencies: tfproto_dep,
  override_options: ['optimization=0'],
  build_by_default: top_level,
  install: top_level,
)
meson.override_find_program('protoc-gen-tfproto', generator_exe)
