test('layers', find_program('python3'), args: ['-B', files('layers.py')])
