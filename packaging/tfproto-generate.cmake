# tfproto_generate(TARGET name PROTOS file... [IMPORT_DIRS folder...] [OPTIONS option...])
#
# Generates a header for each .proto file, with no protoc, and gives the target those headers and
# tfproto itself. docs/embedding.md has the rules.

# Sets `program` to the generator's path, and `needs` to what must be built before it runs.
function(tfproto_find_generator program needs)
  get_property(source GLOBAL PROPERTY TFPROTO_SOURCE_DIR)
  if(TFPROTO_GENERATOR)
    set(path "${TFPROTO_GENERATOR}")
    set(first "${path}")
  elseif(source AND CMAKE_CROSSCOMPILING)
    # The generator runs where the build does, so it gets a build of its own, with no toolchain file
    # and none of the variables that choose the target's compiler.
    set(folder "${CMAKE_BINARY_DIR}/tfproto_host")
    set(path "${folder}/bin/protoc-gen-tfproto")
    if(CMAKE_HOST_WIN32)
      string(APPEND path ".exe")
    endif()
    if(NOT TARGET tfproto_host)
      get_property(pfr GLOBAL PROPERTY TFPROTO_PFR)
      include(ExternalProject)
      ExternalProject_Add(tfproto_host
        SOURCE_DIR "${source}" PREFIX "${folder}" EXCLUDE_FROM_ALL TRUE BUILD_ALWAYS TRUE
        INSTALL_COMMAND ""
        CMAKE_COMMAND "${CMAKE_COMMAND}" -E env --unset=CXX --unset=CXXFLAGS --unset=LDFLAGS
          --unset=CMAKE_TOOLCHAIN_FILE "${CMAKE_COMMAND}"
        CMAKE_ARGS -DTFPROTO_FOR_HOST=ON "-DTFPROTO_PFR_INCLUDE_DIR=${pfr}"
        BUILD_COMMAND "${CMAKE_COMMAND}" --build . --target protoc-gen-tfproto
        BUILD_BYPRODUCTS "${path}" BINARY_DIR "${folder}")
    endif()
    set(first tfproto_host "${path}")
  elseif(TARGET tfproto::plugin)
    set(path "$<TARGET_FILE:tfproto::plugin>")
    set(first tfproto::plugin)
  else()
    message(FATAL_ERROR "tfproto_generate: this copy of tfproto was installed without "
      "protoc-gen-tfproto. Set TFPROTO_GENERATOR to the path of that program.")
  endif()
  set(${program} "${path}" PARENT_SCOPE)
  set(${needs} "${first}" PARENT_SCOPE)
endfunction()

function(tfproto_generate)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET" "PROTOS;IMPORT_DIRS;OPTIONS")
  if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "tfproto_generate needs CMake 3.21 or later")
  elseif(arg_UNPARSED_ARGUMENTS OR NOT arg_PROTOS OR NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "usage: tfproto_generate(TARGET name PROTOS file... "
      "[IMPORT_DIRS folder...] [OPTIONS option...]), after the target has been added")
  endif()

  set(out "${CMAKE_CURRENT_BINARY_DIR}/${arg_TARGET}_protos")
  set(flags "--tfproto_out=${out}")
  set(roots "")
  foreach(root IN LISTS arg_IMPORT_DIRS ITEMS .)
    get_filename_component(root "${root}" ABSOLUTE)
    list(APPEND roots "${root}")
    list(APPEND flags "-I${root}")
  endforeach()

  # A header's path is the file's below the first folder that holds it.
  set(protos "")
  set(headers "")
  foreach(proto IN LISTS arg_PROTOS)
    get_filename_component(proto "${proto}" ABSOLUTE)
    set(name "")
    foreach(root IN LISTS roots)
      cmake_path(IS_PREFIX root "${proto}" inside)
      if(inside)
        file(RELATIVE_PATH name "${root}" "${proto}")
        break()
      endif()
    endforeach()
    if(name STREQUAL "")
      message(FATAL_ERROR "tfproto_generate: ${proto} is outside the source folder, "
        "so IMPORT_DIRS must name a folder that holds it")
    endif()
    string(REGEX REPLACE "\\.proto$" "" name "${name}")
    list(APPEND protos "${proto}")
    list(APPEND headers "${out}/${name}.tfproto.hpp")
  endforeach()
  foreach(option IN LISTS arg_OPTIONS)
    list(APPEND flags "--tfproto_opt=${option}")
    if(option MATCHES "^index=(.+)")
      list(APPEND headers "${out}/${CMAKE_MATCH_1}")
    endif()
  endforeach()

  # A target may have several calls.
  string(MD5 id "${headers}")
  string(SUBSTRING "${id}" 0 8 id)
  set(step "${arg_TARGET}_protos_${id}")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${step}.d")
  tfproto_find_generator(program needs)
  add_custom_command(OUTPUT ${headers}
    COMMAND "${program}" ${flags} "--dependency_out=${depfile}" ${protos}
    DEPENDS ${protos} ${needs} DEPFILE "${depfile}" VERBATIM
    COMMENT "Generating the structs of ${arg_TARGET}")
  add_custom_target("${step}" DEPENDS ${headers})
  add_dependencies("${arg_TARGET}" "${step}")

  # As properties, these suit every kind of target, and either form of target_link_libraries.
  get_target_property(kind "${arg_TARGET}" TYPE)
  set(scopes INTERFACE_)
  if(NOT kind STREQUAL "INTERFACE_LIBRARY")
    list(APPEND scopes "")
  endif()
  foreach(scope IN LISTS scopes)
    set_property(TARGET "${arg_TARGET}" APPEND PROPERTY ${scope}LINK_LIBRARIES tfproto::tfproto)
    set_property(TARGET "${arg_TARGET}" APPEND
      PROPERTY ${scope}INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${out}>")
  endforeach()
endfunction()
