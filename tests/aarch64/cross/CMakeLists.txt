# A project that cross-builds the runtime as a user's would, and host programs to run on it.
cmake_minimum_required(VERSION 3.25)
project(cross C)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
add_subdirectory(${root} ioc)

# There is no ICD loader for the target, so a macro sends each call through the dispatch table.
file(STRINGS ${OPENCL_ICD_HEADERS}/CL/cl.h calls REGEX "^cl[A-Za-z0-9]+\\(")
list(TRANSFORM calls REPLACE "^([A-Za-z0-9]+).*" "#define \\1 dispatch_table()->\\1")
list(JOIN calls "\n" CALLS)
configure_file(no_loader.h.in no_loader.h)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-O1 "SHELL:-include no_loader.h")
include_directories(${root} ${CMAKE_CURRENT_BINARY_DIR} ${OPENCL_ICD_HEADERS})
link_libraries(ioc::runtime m)

add_executable(saxpy ${root}/samples/project/saxpy.c)
ioc_add_kernels(saxpy SOURCES ${root}/samples/project/saxpy.cl DEVICES cpu ARCHS aarch64 EMBED)

add_library(host STATIC ${root}/samples/host.c)
link_libraries(host)
add_executable(launch ../launch.c)

file(GLOB support ${root}/support/*.c)
add_library(harness STATIC ${root}/tests/builtins/harness.c ${support})
link_libraries(harness)
file(GLOB maths ${root}/tests/builtins/maths*.c)
add_executable(maths ${maths})

# For longer runs by hand.
foreach(name conversions integers vectors)
  add_executable(${name} EXCLUDE_FROM_ALL ${root}/tests/builtins/${name}.c)
endforeach()
