# These take too long to compile for the usual tests. `./dev grpc` builds and runs them.
grpc_dep = dependency('grpc++', include_type: 'system', method: 'pkg-config', required: false)
if not grpc_dep.found()
  subdir_done()
endif

talk_header = custom_target(
  input: 'talk.proto',
  output: ['talk.tfproto.hpp', 'talk.tfproto.rpc.hpp'],
  command: [generator_exe, '--tfproto_out=@OUTDIR@', '@INPUT@'],
)
foreach name, sources : {
  'talk': ['talk.cpp', talk_header],
  'server': '../../examples/grpc/server.cpp',
  'client': '../../examples/grpc/client.cpp',
}
  executable(
    name,
    sources,
    dependencies: [tfproto_dep, grpc_dep],
    override_options: ['optimization=0'],
    build_by_default: false,
  )
endforeach
