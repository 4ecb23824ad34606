find_package(OpenCL REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(runtime-probe MODULE probe.c)
add_library(runtime-broken-driver MODULE broken_driver.c)
add_library(runtime-tagged-driver MODULE tagged_driver.c)

add_executable(runtime-test
  api_test.c binary_test.c buffer_test.c cache_test.c event_test.c harness.c harness_linux.c launch_test.c main.c
  gpu_drivers_test.c gpu_harness.c gpu_moves_test.c gpu_program_test.c gpu_shared_test.c
  gpu_slices_test.c lifetime_test.c link_test.c probe_program.c sharing_test.c source_test.c
  stress_test.c sub_device_test.c tuning_test.c unordered_test.c variants_test.c version_test.c
  chain_test.c contest_test.c host_test.c machine_test.c many_test.c
  ${PROJECT_SOURCE_DIR}/runtime-loader/cpu/brevity.c
  ${PROJECT_SOURCE_DIR}/runtime-loader/cpu/contest.c
  ${PROJECT_SOURCE_DIR}/runtime-loader/cpu/deal.c
  ${PROJECT_SOURCE_DIR}/runtime-loader/sched/places.c
  ${PROJECT_SOURCE_DIR}/support/quota.c
  ${PROJECT_SOURCE_DIR}/runtime-loader/base/bytes.c
  ${PROJECT_SOURCE_DIR}/support/standard_files.c)
add_system_interface(runtime-test files.c last_thread.c thread.c)
add_executable(runtime-faults faults.c harness.c harness_linux.c)

foreach(program runtime-test runtime-faults)
  target_link_libraries(${program} PRIVATE ioc-container ioc-targets OpenCL::OpenCL Threads::Threads m)
  target_compile_definitions(${program} PRIVATE
    RUNTIME_PATH="$<TARGET_FILE:ioc-runtime>"
    PROBE_PATH="$<TARGET_FILE:runtime-probe>"
    BROKEN_DRIVER_PATH="$<TARGET_FILE:runtime-broken-driver>"
    TAGGED_DRIVER_PATH="$<TARGET_FILE:runtime-tagged-driver>"
    IOC_PATH="${PROJECT_BINARY_DIR}/bin/ioc"
    VENDORS_PATH="${PROJECT_BINARY_DIR}/etc/OpenCL/vendors"
    FIXTURES_PATH="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
  add_dependencies(${program} ioc ioc-runtime runtime-probe runtime-broken-driver
                   runtime-tagged-driver)
endforeach()

function(add_suites program)
  foreach(suite IN LISTS ARGN)
    add_test(NAME runtime/${suite} COMMAND ${program} ${suite})
    set_tests_properties(runtime/${suite} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

# The names are those in main.c and faults.c.
set(threaded_suites api buffer event exit launch local one-core source stress sub-device thread-exit
                    chain contest tuning unordered variants gpu-moves gpu-shared)
set(serial_suites binary cache cache-limit cache-sharing link no-compiler portable slice-ceiling
                  stored-binary gpu-broken-drivers gpu-drivers gpu-link gpu-no-compiler gpu-pair
                  gpu-program gpu-slices gpu-source gpu-spir-slice gpu-tagged-driver
                  gpu-unhelpful-driver version)
# A sanitizer has an allocator of its own, and does not follow a fork or a cancelled thread.
add_suites(runtime-test ${threaded_suites} ${serial_suites} deal flat-memory fork places
           host large-buffers machine many thread-cancel)
add_suites(runtime-faults no-memory full-disk)

include(sanitizers.cmake)
add_sanitized_tests(runtime-test runtime asan ${threaded_suites} ${serial_suites})
add_sanitized_tests(runtime-test runtime tsan ${threaded_suites})
add_sanitized_tests(runtime-faults runtime asan no-memory full-disk)

set(memory_suites buffer colour command-buffer enqueue gpu image image-errors kernel mapping pipe
                  sampler svm threads usm)
foreach(sanitizer IN LISTS sanitizers)
  add_sanitized_tests(memory-test memory ${sanitizer} ${memory_suites})
endforeach()

if(TARGET gl-test)
  find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
  add_sanitized_tests(gl-test gl asan sharing gpu driver)
endif()

foreach(check footprint clinfo)
  add_test(NAME runtime/${check}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/outside.py ${check}
                   $<TARGET_FILE:ioc-runtime> ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors)
  set_tests_properties(runtime/${check} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
