# In your own project, where tfproto is installed or a subproject:
#   tfproto_dep = dependency('tfproto')
#   protoc = find_program('protoc')
plugin = find_program('protoc-gen-tfproto')

save_game_hpp = custom_target(
  input: 'save_game.proto',
  output: 'save_game.tfproto.hpp',
  command: [
    protoc,
    '--plugin',
    plugin,
    '--proto_path=@CURRENT_SOURCE_DIR@',
    '--tfproto_out=@OUTDIR@',
    '@INPUT@',
  ],
)

test(
  'own_schema',
  executable(
    'own_schema',
    ['main.cpp', save_game_hpp],
    dependencies: tfproto_dep,
    override_options: ['optimization=0'],
    build_by_default: false,
  ),
  suite: 'examples',
)
