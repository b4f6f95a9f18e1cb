test_programs += {'name': 'tf_rules', 'sources': files('all.cpp')}
