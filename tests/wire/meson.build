# The codec has two forms, and the same tests hold for both.
foreach name, form : {'wire': '0', 'wire_compact': '1'}
  test_programs += {
    'name': name,
    'sources': files('all.cpp'),
    'cpp_args': '-DTFPROTO_COMPACT=' + form,
  }
endforeach

# It replaces malloc and operator new, and so is a program of its own.
if cpp.has_link_argument('-Wl,--wrap=malloc')
  test_programs += {
    'name': 'heap',
    'sources': files('heap_test.cpp'),
    'link_args': '-Wl,--wrap=malloc',
  }
endif
