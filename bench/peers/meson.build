# A project of its own, because conda-forge's libprotobuf needs conda-forge's compiler.
project(
  'tfproto-bench-peers',
  'cpp',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20',
    'optimization=2',
    'debug=false',
    'b_ndebug=true',
    'warning_level=2',
  ],
)

protobuf_dep = dependency('protobuf', include_type: 'system')
protoc = find_program(protobuf_dep.get_variable('prefix') / 'bin/protoc')

generated = custom_target(
  input: get_option('schemas') / 'tensorflow.proto',
  output: ['tensorflow.pb.cc', 'tensorflow.pb.h'],
  command: [protoc, '-I' + get_option('schemas'), '--cpp_out=@OUTDIR@', '@INPUT@'],
)

# Hidden and bound to itself, a shared library's code runs as it would in the program.
messages = static_library(
  'messages',
  generated,
  dependencies: protobuf_dep,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: ['warning_level=0'],
)

sources = files('libprotobuf.cpp', 'oracle.cpp')
upb_dep = []
if get_option('upb')
  sources += files('upb.cpp', 'upb_schema.cpp')
  upb_dep = [dependency('upb', include_type: 'system'), dependency('utf8_range')]
else
  sources += files('no_upb.cpp')
endif

shared_library(
  'peers',
  sources,
  generated[1],
  include_directories: '..',
  cpp_args: ['-isystem', meson.current_build_dir()],
  implicit_include_directories: false,
  link_with: messages,
  link_args: '-Wl,-Bsymbolic-functions',
  dependencies: [protobuf_dep, upb_dep],
  gnu_symbol_visibility: 'inlineshidden',
)
