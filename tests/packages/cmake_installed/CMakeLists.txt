cmake_minimum_required(VERSION 3.18)
project(app LANGUAGES CXX)

find_package(tfproto 0.1 REQUIRED COMPONENTS json zlib)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE tfproto::json tfproto::zlib)

include(own_schema.cmake)
if(TARGET tfproto::tool)
  add_custom_target(tool_version COMMAND tfproto::tool --version)
endif()
