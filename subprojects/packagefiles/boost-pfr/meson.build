project('boost-pfr', 'cpp', version: '1.88.0')

boost_pfr_dep = declare_dependency(
  include_directories: include_directories('include', is_system: true),
)

# For installing the headers along with tfproto's.
source_dir = meson.current_source_dir()
