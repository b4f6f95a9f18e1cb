test_programs += {
  'name': 'serving_log',
  'suite': 'generator',
  'sources': files('serving_log_test.cpp'),
  'pool': 'built_in',
}

if not protoc.found()
  subdir_done()
endif

generator_sources = files('generated_test.cpp')
foreach name : ['base', 'forward', 'macros', 'names']
  generator_sources += custom_target(
    input: name + '.proto',
    output: name + '.tfproto.hpp',
    command: [generate_command, '--proto_path=@CURRENT_SOURCE_DIR@', '@INPUT@'],
    depends: generator_exe,
  )
endforeach
generator_sources += custom_target(
  input: 'bounded.proto',
  output: 'bounded.tfproto.hpp',
  command: [
    generate_command,
    '--tfproto_opt=max_string=8,max_bytes=3,max_count=2,max_string=radio.Packet.sender:4',
    '--tfproto_opt=max_string=radio.Reading:2,unbounded=radio.Log.next,unbounded=radio.Log.notes',
    '--proto_path=@CURRENT_SOURCE_DIR@',
    '@INPUT@',
  ],
  depends: generator_exe,
)
test_programs += {
  'name': 'generated',
  'suite': 'generator',
  'sources': generator_sources,
  'include_directories': include_directories('.'),
}

test(
  'generator_errors',
  bash,
  args: [files('errors_test.sh'), generator_exe, newest_protoc.full_path(), tool_exe],
  env: test_env,
  suite: 'generator',
)

foreach name : ['own_serving', 'platform_names', 'services']
  test(
    name,
    bash,
    args: [files(name + '_test.sh'), generator_exe, cpp.cmd_array()],
    env: test_env,
    suite: 'generator',
    timeout: 300,
  )
endforeach

# Of the two compilers, only Clang has limits that a wide message comes near.
if cpp.get_id() == 'clang'
  test(
    'wide_messages',
    bash,
    args: [files('wide_test.sh'), generator_exe, cpp.cmd_array()[-1]],
    env: test_env,
    suite: 'generator',
    priority: 20,
    timeout: 600,
  )
endif

onnx_schema = shared_dir / 'corpus/schema/onnx.binpb'
if fs.exists(onnx_schema)
  # Meson's outputs cannot be in a subfolder, as this schema's header is, but its index can include it.
  onnx_header = custom_target(
    output: 'onnx_index.tfproto.hpp',
    command: [
      generate_command,
      '--tfproto_opt=index=onnx_index.tfproto.hpp',
      '--descriptor_set_in=' + onnx_schema,
      'onnx/onnx.proto',
    ],
    depends: generator_exe,
  )
  test_programs += {
    'name': 'onnx_models',
    'suite': 'corpus',
    'sources': [files('onnx_test.cpp'), onnx_header],
    'dependencies': tfproto_json_dep,
    'cpp_args': '-DTFPROTO_COMPACT',  # which compiles sooner
    'include_directories': include_directories('.'),
  }
else
  test('onnx_models', bash, args: ['-c', 'exit 77'], suite: 'corpus')
endif
