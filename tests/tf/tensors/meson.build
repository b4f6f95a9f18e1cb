test_programs += {
  'name': 'tensors',
  'cpp_args': compact,
  'sources': files('corpus_test.cpp', 'make_test.cpp', 'shape_test.cpp', 'values_test.cpp'),
}
