# samples.py says how a sample is written. The sanitizers' build leaves all this out, since it
# would compile the samples even for a suite that it does not run.
if get_option('b_sanitize') != 'none' or not zlib_dep.found()
  subdir_done()
endif

python = find_program('python3')
samples_script = files('samples.py')

# One file for all pages, so that the large messages are compiled once. It is not a .cpp, which
# clang-tidy would take for one of ours.
samples_exe = executable(
  'samples',
  custom_target(
    output: 'samples.cc',
    depfile: 'samples.d',
    command: [python, '-B', samples_script, 'extract', '@OUTPUT@', '@DEPFILE@'],
  ),
  cpp_args: [cpp.get_supported_arguments('-Wpedantic'), compact],
  dependencies: [tfproto_json_dep, zlib_dep],
  override_options: ['optimization=0'],
  build_by_default: false,
)

foreach name, arguments : {
  'samples': [samples_script, 'cpp', samples_exe],
  'commands': [samples_script, 'sh', tool_exe],
  'reference': [files('reference.py'), tool_exe],
}
  test('manual_' + name, python, args: ['-B', arguments], suite: 'unsanitized', timeout: 300)
endforeach
