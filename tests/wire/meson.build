test_programs += {
  'name': 'wire',
  'sources': files(
    'annotations_test.cpp',
    'decode_test.cpp',
    'encode_test.cpp',
    'members_test.cpp',
    'merge_test.cpp',
  ),
}

# It replaces operator new, and so is a program of its own.
test_programs += {'name': 'heap', 'sources': files('heap_test.cpp')}
