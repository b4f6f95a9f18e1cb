test_programs += {'name': 'reflect', 'sources': files('compare_test.cpp', 'descriptor_test.cpp')}
