foreach name : ['cases', 'check', 'convert', 'inspect', 'records', 'tensors']
  test(
    'tool_' + name,
    bash,
    args: [files(name + '_test.sh'), tool_exe],
    env: test_env,
    timeout: 300,
  )
endforeach
