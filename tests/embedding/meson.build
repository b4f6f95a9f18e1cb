# These are about flags and linking, of which the sanitizers' build would show nothing new.
if get_option('b_sanitize') != 'none' or cpp.get_argument_syntax() != 'gcc'
  subdir_done()
endif

engine_flags = ['-fno-exceptions', '-fno-rtti', '-ffast-math', '-Wpedantic']
test(
  'engine',
  executable(
    'engine_test',
    ['engine_test.cpp', '../support/main.cpp'],
    cpp_args: [engine_flags, '-DDOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS'],
    link_args: '-ffast-math',
    dependencies: [tfproto_json_dep, zlib_dep, doctest_dep],
    build_by_default: false,
  ),
)

if cpp.has_link_argument('-Wl,--wrap=malloc')
  test(
    'game_state_without_heap',
    executable(
      'game_state_without_heap',
      ['../../examples/game_state.cpp', 'no_heap.cpp'],
      link_args: '-Wl,--wrap=malloc',
      dependencies: tfproto_dep,
      build_by_default: false,
    ),
  )
endif

if host_machine.system() == 'linux'
  plugin = shared_module(
    'plugin',
    'plugin.cpp',
    dependencies: tfproto_dep,
    build_by_default: false,
  )
  test_programs += {
    'name': 'plugin',
    'sources': files('plugin_test.cpp'),
    'dependencies': dependency('dl'),
    'env': {'TFPROTO_PLUGIN': plugin.full_path()},
    'depends': plugin,
  }
endif

if host_machine.system() == 'linux' and host_machine.cpu_family() == 'x86_64'
  # Of two copies of an inline function, the linker keeps the first. Both forms are built at -O2:
  # at -Os the files would share even std::swap, which no mark of ours can rename.
  foreach form, is_compact : {'old_cpu': '0', 'old_cpu_compact': '1'}
    objects = []
    foreach name, flags : {'_wide': ['-mavx2'], '_plain': []}
      objects += static_library(
        form + name,
        'old_cpu.cpp',
        cpp_args: flags + ['-DTFPROTO_COMPACT=' + is_compact],
        dependencies: tfproto_dep,
        override_options: ['optimization=2'],
        build_by_default: false,
      ).extract_all_objects(recursive: false)
    endforeach
    old_cpu = executable(form, objects: objects, link_language: 'cpp', build_by_default: false)
    test(form, bash, args: [files('old_cpu_test.sh'), old_cpu, is_compact == '1' ? 'sse4.1' : 'avx2'])
  endforeach

  kernel_callers = static_library(
    'kernel_callers',
    'kernel_callers.cpp',
    cpp_args: ['-mavx2', '-ffunction-sections'],
    dependencies: tfproto_json_dep,
    override_options: ['optimization=0'],
    build_by_default: false,
  )
  test(
    'kernel_callers',
    find_program('python3'),
    args: ['-B', files('kernel_callers.py'), kernel_callers],
  )
endif

# scripts/bare_metal.sh compiles these itself. They are here for compile_commands.json.
static_library(
  'bare_metal',
  files('empty_board.cpp', 'stack_use.cpp'),
  include_directories: '../../examples',
  dependencies: tfproto_dep,
  build_by_default: false,
)
