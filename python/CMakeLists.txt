# The extension module edlanes._native.
#
# A wheel builds it from the top CMakeLists.txt, with the library linked in. An editable install builds this folder
# alone and leaves the library's symbols open: edlanes/_library.py binds them to the checkout's build/, so Python
# always runs what `make` built last.
cmake_minimum_required(VERSION 3.20)
project(edlanes_python LANGUAGES C)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(SKBUILD_SABI_VERSION)
  set(stable_abi USE_SABI ${SKBUILD_SABI_VERSION})
endif()

python_add_library(_native MODULE ${stable_abi} WITH_SOABI native/column.c native/module.c native/secrets.c
                   native/points.c native/variants.c native/verify.c)
set_target_properties(_native PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_include_directories(_native PRIVATE ../generated)

if(TARGET edlanes_static)
  target_link_libraries(_native PRIVATE edlanes_static)
  # Another copy of the library in the process must not take over this one's symbols.
  target_link_options(_native PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
endif()

install(TARGETS _native DESTINATION edlanes)
