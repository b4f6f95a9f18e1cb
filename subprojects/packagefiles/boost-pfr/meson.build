project('boost-pfr', 'cpp', version: '1.88.0')

boost_pfr_dep = declare_dependency(
  include_directories: include_directories('include', is_system: true),
)
