project(
  'tfproto',
  'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20',
    'optimization=2',
    'debug=false',
    'warning_level=2',
    'pkgconfig.relocatable=true',
  ],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')
top_level = not meson.is_subproject()

add_project_arguments(
  cpp.get_supported_arguments('-Wconversion', '-Wshadow', '-Wundef'),
  language: 'cpp',
)

# Boost.PFR is header-only, and may be installed without the rest of Boost.
pfr_from_wrap = (
  get_option('wrap_mode') == 'forcefallback' or 'boost-pfr' in get_option('force_fallback_for')
)
pfr_dep = declare_dependency()
if not pfr_from_wrap and not cpp.check_header('boost/pfr/core.hpp')
  pfr_dep = dependency('boost', version: '>=1.81', include_type: 'system', required: false)
  pfr_from_wrap = not pfr_dep.found()
endif
if pfr_from_wrap
  pfr_project = subproject('boost-pfr')
  pfr_dep = pfr_project.get_variable('boost_pfr_dep')
endif

tfproto_dep = declare_dependency(include_directories: 'include', dependencies: pfr_dep)
meson.override_dependency('tfproto', tfproto_dep)

tool_option = get_option('tool')
tests_option = get_option('tests').require(
  tool_option.allowed() and get_option('json').allowed(),
  error_message: 'the tests need the tool and simdjson',
)
build_tests = tests_option.disable_auto_if(not top_level).allowed()
build_tool = tool_option.disable_auto_if(not top_level).allowed() or build_tests
build_plugin = get_option('plugin').disable_auto_if(not (top_level and build_tool)).allowed()

simdjson_dep = dependency(
  'simdjson',
  version: '>=3.0',
  include_type: 'system',
  required: build_tests ? true : get_option('json'),
)
if simdjson_dep.found()
  tfproto_json_dep = declare_dependency(
    compile_args: '-DTFPROTO_WITH_SIMDJSON',
    dependencies: [tfproto_dep, simdjson_dep],
  )
  meson.override_dependency('tfproto-json', tfproto_json_dep)
endif

# Optional: zlib is for compressed records, and Brotli for a SavedModel in chunks.
unpackers = {}
foreach name, package : {'zlib': 'zlib', 'brotli': 'libbrotlidec'}
  found = dependency(package, include_type: 'system', required: get_option(name))
  if found.found()
    found = declare_dependency(
      compile_args: '-DTFPROTO_WITH_' + name.to_upper(),
      dependencies: [tfproto_dep, found],
    )
    meson.override_dependency('tfproto-' + name, found)
  endif
  unpackers += {name: found}
endforeach
zlib_dep = unpackers['zlib']
brotli_dep = unpackers['brotli']

subdir('tools/generator')
if build_tool
  subdir('tools/tfproto')
endif
if top_level
  install_subdir('include/tfproto', install_dir: get_option('includedir'), install_tag: 'devel')
  subdir('packaging')
endif
if build_tests
  # What needs protoc is left out where there is none.
  protoc = find_program(get_option('protoc'), required: false)
  newest_protoc = get_option('newest_protoc') == '' ? protoc : find_program(get_option('newest_protoc'))
  plugin_options = [
    '--plugin=protoc-gen-tfproto=' + generator_exe.full_path(),
    '--tfproto_out=@OUTDIR@',
  ]
  generate_command = [protoc, plugin_options]
  subdir('tests')
  subdir('examples')
  # scripts/packages.sh builds it outside the checkout. It is here for compile_commands.json.
  subdir('tests/packages/imports')
endif
