# The stand-in for libsodium's signatures and X25519, as a library to preload. It needs libsodium's headers.

find_path(SODIUM_HEADERS sodium.h)
if(NOT SODIUM_HEADERS OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  message(STATUS "libedlanes_sodium.so is left out. It needs Linux and libsodium's headers.")
  return()
endif()

add_library(edlanes_sodium SHARED examples/libsodium/sodium_edlanes.c)
target_include_directories(edlanes_sodium SYSTEM PRIVATE ${SODIUM_HEADERS})
# It holds its own copy of edlanes, and exports only libsodium's names.
target_link_libraries(edlanes_sodium PRIVATE edlanes_static)
target_link_options(edlanes_sodium PRIVATE LINKER:--exclude-libs,ALL,-Bsymbolic,--gc-sections)
set_target_properties(edlanes_sodium PROPERTIES C_VISIBILITY_PRESET default)
install(TARGETS edlanes_sodium)
