test_programs += {
  'name': 'tensors',
  'sources': files('corpus_test.cpp', 'make_test.cpp', 'shape_test.cpp', 'values_test.cpp'),
}
