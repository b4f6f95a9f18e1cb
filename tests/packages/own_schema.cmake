# Builds examples/own_schema, with the plugin that the package offers.
if(NOT TARGET tfproto::plugin)
  return()
endif()

add_custom_command(
  OUTPUT save_game.tfproto.hpp
  COMMAND protoc --plugin=protoc-gen-tfproto=$<TARGET_FILE:tfproto::plugin> --tfproto_out=.
    -I${CMAKE_CURRENT_SOURCE_DIR}/own_schema save_game.proto
  DEPENDS own_schema/save_game.proto tfproto::plugin)

add_executable(own_schema EXCLUDE_FROM_ALL own_schema/main.cpp save_game.tfproto.hpp)
target_include_directories(own_schema PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(own_schema PRIVATE tfproto::tfproto)
