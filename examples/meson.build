# Each example checks its own result, and is run as a test: its name, and its arguments.
examples = {
  'player': [],
  'training_log': [meson.current_build_dir() / 'runs'],
  'graph_to_json': files('../tests/data/small_graph.pb'),
  'frozen_weights': files('../tests/data/small_graph.pb'),
  'predict_request': [],
  'saved_model_weights': [meson.project_source_root() / 'tests/data/models/linear'],
}

foreach name, arguments : examples
  test(
    name,
    executable(
      name,
      name + '.cpp',
      dependencies: tfproto_json_dep,
      override_options: ['optimization=0'],
      build_by_default: false,
    ),
    args: arguments,
    suite: 'examples',
  )
endforeach

if protoc.found()
  subdir('own_schema')
endif
