# The C programs that the tests run, and one CTest entry for each folder of pytest files.

set(EDLANES_PYTHON ${PROJECT_SOURCE_DIR}/.venv/bin/python CACHE FILEPATH "The Python that has pytest and edlanes")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(peers REQUIRED IMPORTED_TARGET libsodium libcrypto)

add_custom_target(test_programs)

function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" "SOURCES;LINK")
  list(TRANSFORM program_SOURCES PREPEND programs/)
  add_executable(${name} EXCLUDE_FROM_ALL ${program_SOURCES})
  target_link_libraries(${name} PRIVATE ${program_LINK})
  add_dependencies(test_programs ${name})
endfunction()

set(driver_sources driver.c internal.c kernels.c points.c request.c schemes.c secrets.c)

# See emulate/twin.c. The twin's object comes first, so the linker leaves the real one in the library.
function(add_twin_driver syntax suffix library)
  set(real "${generated}/edlanes_avxifma${suffix}")
  add_custom_command(OUTPUT twin${suffix} COMMAND sed "s/{vex}/{evex}/" ${real} > twin${suffix} DEPENDS ${real} VERBATIM)
  add_test_program(driver_${syntax}_twin SOURCES ${driver_sources} ../emulate/twin.c
                   LINK ${library} -static -Wl,--wrap=edlanes_cpu_features)
  target_sources(driver_${syntax}_twin PRIVATE twin${suffix})
endfunction()

if(EDLANES_SANITIZE) # configured by runtime/instrumented/test_sanitizers.py, and never emulated
  add_test_program(driver_gas SOURCES ${driver_sources} LINK edlanes_static)
  if(EDLANES_SANITIZE MATCHES fuzzer)
    add_test_program(fuzzer SOURCES fuzzer.c internal.c LINK edlanes_static -fsanitize=fuzzer)
  endif()
  return()
endif()

add_test_program(driver_gas SOURCES ${driver_sources} LINK edlanes_static -static)
add_test_program(differential SOURCES differential.c internal.c samples.c LINK edlanes_static PkgConfig::peers)
add_test_program(threads SOURCES threads.c samples.c LINK edlanes_shared PkgConfig::peers Threads::Threads)
add_test_program(secret_errors SOURCES secret_errors.c LINK edlanes_shared)
add_test_program(variant_errors SOURCES variant_errors.c LINK edlanes_shared)
add_test_program(faults SOURCES faults.c LINK edlanes_static)
file(GLOB backend_files RELATIVE "${generated}" CONFIGURE_DEPENDS "${generated}/*.S" "${generated}/edlanes_portable*.c")
foreach(file IN LISTS backend_files)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/programs/faults.sed)
  add_custom_command(OUTPUT spoilt_${file} COMMAND sed -f ${script} "${generated}/${file}" > spoilt_${file}
                     DEPENDS "${generated}/${file}" ${script} VERBATIM)
  target_sources(faults PRIVATE spoilt_${file})
endforeach()
target_compile_options(faults PRIVATE -O0) # which is much sooner compiled
add_test_program(changing SOURCES changing.c LINK edlanes_shared)
target_compile_definitions(changing PRIVATE WITH_EVERY_ROUTE)
add_test_program(floating_point SOURCES floating_point.c LINK edlanes_static m)
add_test_program(key_numbers SOURCES key_numbers.c LINK edlanes_static)
add_test_program(slices SOURCES slices.c samples.c LINK edlanes_static PkgConfig::peers)
add_test_program(null_pointers SOURCES null_pointers.c samples.c LINK edlanes_shared PkgConfig::peers)
add_test_program(heap SOURCES heap.c samples.c LINK edlanes_static PkgConfig::peers)
target_link_options(heap PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=syscall)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  enable_language(ASM_NASM)
  file(GLOB nasm_sources CONFIGURE_DEPENDS "${generated}/*.asm")
  add_library(edlanes_nasm STATIC EXCLUDE_FROM_ALL ${nasm_sources})
  target_link_libraries(edlanes_nasm PUBLIC edlanes_c)
  add_test_program(driver_nasm SOURCES ${driver_sources} LINK edlanes_nasm -static)
  add_test_program(mxcsr SOURCES mxcsr.c LINK edlanes_static
                   -Wl,--wrap=edlanes_cpu_features,--wrap=edlanes_note_stack)
  add_test_program(chosen_backend SOURCES chosen_backend.c LINK edlanes_static -Wl,--wrap=edlanes_cpu_features)
  if(EXISTS "${generated}/edlanes_avxifma.S")
    add_twin_driver(gas .S edlanes_static)
    add_twin_driver(nasm .asm edlanes_nasm)
  endif()
endif()

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
list(TRANSFORM test_files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders gen/cross gen/packages ports) # these have targets of their own

function(add_pytest name)
  add_test(NAME ${name} COMMAND ${EDLANES_PYTHON} -m pytest -q -rsfE ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT EDLANES_BUILD=${PROJECT_BINARY_DIR})
endfunction()

foreach(folder IN LISTS folders)
  file(GLOB own_files ${folder}/test_*.py)
  add_pytest(${folder} ${own_files})
endforeach()
# The longest must not start last.
set_tests_properties(verify_formulas gen/bundle gen/curves gen/double_odd PROPERTIES COST 1000)
set_tests_properties(runtime/instrumented runtime/vectors runtime/workloads python PROPERTIES COST 500)
set_tests_properties(gen/curves gen/double_odd gen/retarget project/promises/curves PROPERTIES LABELS curves)
set_tests_properties(verify_formulas gen/bundle project/promises runtime/instrumented bench PROPERTIES LABELS tools)

# `make check` runs these. Each repeats the quickest of the tests above, without the emulator.
function(add_quick_pytest name)
  file(GLOB paths ${ARGN})
  add_pytest(quick/${name} -k "not emulated" ${paths})
  set_tests_properties(quick/${name} PROPERTIES LABELS quick)
endfunction()

add_quick_pytest(generator gen/test_formulas.py gen/test_limbs.py gen/test_passes.py gen/test_text.py
                 gen/test_algorithms.py gen/retarget/test_formula_language.py)
add_quick_pytest(audit verify_formulas/test_words.py verify_formulas/test_scalars.py verify_formulas/test_headers.py
                 verify_formulas/test_user_formulas.py)
add_quick_pytest(library runtime/kernels runtime/vectors runtime/points runtime/verdicts/test_edge_cases.py
                 runtime/secrets/test_results.py python/test_api.py python/test_key_class.py)
