cmake_minimum_required(VERSION 3.18)
project(app LANGUAGES CXX)

# Stands for a simdjson that the project builds itself.
if(OWN_SIMDJSON)
  add_library(simdjson INTERFACE)
  target_compile_definitions(simdjson INTERFACE OWN_SIMDJSON)
endif()

include(FetchContent)
FetchContent_Declare(tfproto GIT_REPOSITORY ${TFPROTO_URL} GIT_TAG main)
FetchContent_MakeAvailable(tfproto)

add_executable(app main.cpp)
target_link_libraries(app PRIVATE tfproto::tfproto)

foreach(part json zlib)
  if(TARGET tfproto::${part})
    target_link_libraries(app PRIVATE tfproto::${part})
  endif()
endforeach()
include(own_schema.cmake)
