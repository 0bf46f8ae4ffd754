cmake_minimum_required(VERSION 3.20)

file(STRINGS generated/edlanes.h version REGEX "^#define EDLANES_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS generated/edlanes.h)
project(edlanes VERSION ${version} DESCRIPTION "Ed25519 verification with one signature in each SIMD lane" LANGUAGES C)

option(EDLANES_TESTS "Define the tests; `make test` turns this on" OFF)
option(EDLANES_AVXIFMA "Build the avxifma backend, if the assembler knows its instructions" ON)
set(EDLANES_GENERATED generated CACHE STRING "The output of `edlanes generate` to build from")
set(EDLANES_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options("$<$<COMPILE_LANG_AND_ID:C,GNU,Clang,AppleClang>:-Wall;-Wextra>")
if(EDLANES_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=${EDLANES_SANITIZE};-fno-sanitize-recover=all;-g>")
  add_link_options(-fsanitize=${EDLANES_SANITIZE})
endif()

include(cmake/libraries.cmake)

if(SKBUILD)
  add_subdirectory(python)
  return()
endif()

include(cmake/install.cmake)

if(EDLANES_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
