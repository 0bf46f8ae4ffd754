# edlanes_static and edlanes_shared, linked from the same objects. A Python build gets only the first.

enable_language(ASM)

get_filename_component(generated "${EDLANES_GENERATED}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}")

# The other folders of runtime/ are for bundles.
set(runtime_folders host hash secrets eddsa batches points)
list(TRANSFORM runtime_folders PREPEND "${PROJECT_SOURCE_DIR}/runtime/")
list(TRANSFORM runtime_folders APPEND /*.c OUTPUT_VARIABLE runtime_sources)
file(GLOB c_sources CONFIGURE_DEPENDS ${runtime_sources} "${generated}/*.c")
file(GLOB gas_sources CONFIGURE_DEPENDS "${generated}/*.S") # each assembles to nothing on another CPU than its own
set(header_folders ${runtime_folders} "${generated}")

# The header leaves avxifma out for an old compiler, but cannot see an old assembler behind a new one.
try_compile(has_avxifma ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_LIST_DIR}/avxifma.c
            CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${generated}")
set(left_out "")
if(NOT has_avxifma OR NOT EDLANES_AVXIFMA)
  set(left_out -DEDLANES_NO_AVXIFMA)
  if(EDLANES_AVXIFMA AND EXISTS "${generated}/edlanes_avxifma.S" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
    message(WARNING "The avxifma backend is left out. It needs Clang 16, or GCC 12 with binutils 2.40, or later.")
  endif()
endif()
add_compile_options(${left_out})

add_library(edlanes_c OBJECT ${c_sources})
target_include_directories(edlanes_c PUBLIC ${header_folders})
# With these, a program that is linked with --gc-sections keeps only what it reaches.
target_compile_options(edlanes_c PRIVATE "$<$<C_COMPILER_ID:GNU,Clang>:-ffunction-sections;-fdata-sections>")
add_library(edlanes_gas OBJECT ${gas_sources})

function(edlanes_add_library name kind)
  add_library(${name} ${kind} $<TARGET_OBJECTS:edlanes_c> $<TARGET_OBJECTS:edlanes_gas>)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${header_folders}>")
  target_compile_definitions(${name} INTERFACE ${left_out})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME edlanes LINKER_LANGUAGE C)
endfunction()

edlanes_add_library(edlanes_static STATIC)
add_library(edlanes::static ALIAS edlanes_static)

if(NOT SKBUILD)
  edlanes_add_library(edlanes_shared SHARED)
  add_library(edlanes::edlanes ALIAS edlanes_shared)
  set_target_properties(edlanes_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
