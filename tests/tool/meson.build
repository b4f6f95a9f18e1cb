foreach name : ['cases', 'check', 'convert', 'inspect', 'records', 'tensors']
  test(
    'tool_' + name,
    bash,
    args: [files(name + '_test.sh'), tool_exe],
    env: test_env,
    # It starts the tool a thousand times. The corpus test runs the same code in one process.
    suite: name == 'convert' ? 'unsanitized' : [],
    timeout: 300,
  )
endforeach
