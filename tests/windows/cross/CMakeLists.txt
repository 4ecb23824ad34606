# Programs to run under Wine. IOC_IMPORTS is the import library for OpenCL.dll from the zip.
cmake_minimum_required(VERSION 3.25)
project(cross C)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
include(${root}/cmake/iocKernels.cmake)
add_compile_definitions(_GNU_SOURCE WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
add_link_options(-static)
include_directories(${root} ${CMAKE_CURRENT_BINARY_DIR})
include_directories(SYSTEM ${OPENCL_ICD_HEADERS})
set(CMAKE_SHARED_MODULE_PREFIX "")
configure_file(${root}/runtime-loader/system/windows/include/CL/cl_icd.h CL/cl_icd.h COPYONLY)

file(STRINGS ${OPENCL_ICD_HEADERS}/CL/cl.h calls REGEX "^ *cl[A-Za-z0-9]+\\(")
list(FILTER calls EXCLUDE REGEX "^clGetPlatformIDs")
list(TRANSFORM calls REPLACE "^ *([A-Za-z0-9]+).*" "FORWARD(\\1)")
list(JOIN calls "\n" calls)
file(CONFIGURE OUTPUT calls.h CONTENT "${calls}\n")
add_library(OpenCL MODULE loader.c)
add_library(mock MODULE mock_driver.c)
add_executable(add-adapter add_adapter.c)
target_link_libraries(add-adapter setupapi)

add_library(probe MODULE probe.c)
target_compile_options(probe PRIVATE -O1)
target_link_options(probe PRIVATE -nostdlib -e0)

link_libraries(${IOC_IMPORTS})
add_library(waiter MODULE waiter.c)

add_library(host STATIC ${root}/samples/host.c ${root}/samples/options.c)
target_compile_definitions(host PRIVATE "program_invocation_short_name=__argv[0]")
add_executable(launch ${root}/tests/aarch64/launch.c)
target_link_libraries(launch host)
foreach(sample vector-add matrix-multiply)
  add_executable(${sample} ${root}/samples/${sample}.c)
  target_link_libraries(${sample} host)
  ioc_add_kernels(${sample} SOURCES ${root}/samples/${sample}.cl DEVICES cpu)
  target_compile_definitions(${sample} PRIVATE BINARY="$<TARGET_PROPERTY:IOC_BINARIES>"
                                               SOURCE="${root}/samples/${sample}.cl")
endforeach()
ioc_add_pack(launch NAME vector-add RECORDING ${IOC_RECORDING} DEVICES cpu)

set(runtime api_test buffer_test chain_test event_test harness probe_program stress_test
            sub_device_test unordered_test)
list(TRANSFORM runtime REPLACE ".+" "${root}/tests/runtime/\\0.c")
set(memory mapping_test svm_test helpers)
list(TRANSFORM memory REPLACE ".+" "${root}/tests/memory/\\0.c")
add_executable(api-test suites.c system_test.c ${runtime} ${memory} ${root}/container/container.c
                        ${root}/container/write.c)
target_compile_options(api-test PRIVATE "SHELL:-include tests/windows/cross/posix.h")
target_compile_definitions(api-test PRIVATE PROBE_TARGET="sse42-windows"
                                            PROBE_PATH="$<TARGET_FILE:probe>")
target_link_libraries(api-test pthread)
ioc_add_kernels(api-test SOURCES system.cl DEVICES cpu OPTIONS -cl-std=CL2.0 EMBED)
