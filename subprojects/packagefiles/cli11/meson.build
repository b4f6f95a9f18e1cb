project('cli11', 'cpp', version: '2.5.0')

cli11_dep = declare_dependency(
  include_directories: include_directories('include', is_system: true),
)
