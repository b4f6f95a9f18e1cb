project(
  'tfproto',
  'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')
top_level = not meson.is_subproject()

add_project_arguments(
  cpp.get_supported_arguments('-Wconversion', '-Wshadow', '-Wundef'),
  language: 'cpp',
)

# Boost.PFR is header-only, and may be installed without the rest of Boost.
pfr_dep = declare_dependency()
if not cpp.check_header('boost/pfr/core.hpp')
  pfr_dep = dependency('boost', version: '>=1.81', include_type: 'system', required: false)
  if not pfr_dep.found()
    pfr_dep = subproject('boost-pfr').get_variable('boost_pfr_dep')
  endif
endif

tfproto_dep = declare_dependency(include_directories: 'include', dependencies: pfr_dep)
meson.override_dependency('tfproto', tfproto_dep)

build_tests = get_option('tests').disable_auto_if(not top_level).allowed()
build_tool = get_option('tool').disable_auto_if(not top_level).allowed() or build_tests

simdjson_dep = dependency(
  'simdjson',
  version: '>=3.0',
  include_type: 'system',
  required: build_tool,
)
if simdjson_dep.found()
  tfproto_json_dep = declare_dependency(
    compile_args: '-DTFPROTO_WITH_SIMDJSON',
    dependencies: [tfproto_dep, simdjson_dep],
  )
  meson.override_dependency('tfproto-json', tfproto_json_dep)
endif

# Optional, for compressed records.
zlib_dep = dependency('zlib', include_type: 'system', required: false)
if zlib_dep.found()
  zlib_dep = declare_dependency(compile_args: '-DTFPROTO_WITH_ZLIB', dependencies: zlib_dep)
endif

install_subdir('include/tfproto', install_dir: get_option('includedir'))

subdir('tools/generator')
if build_tool
  subdir('tools/tfproto')
endif
if build_tests
  # What needs protoc is left out where there is none.
  protoc = find_program(get_option('protoc'), required: false)
  generate_command = [
    protoc,
    '--plugin=protoc-gen-tfproto=' + generator_exe.full_path(),
    '--tfproto_out=@OUTDIR@',
  ]
  subdir('tests')
  subdir('examples')
endif
