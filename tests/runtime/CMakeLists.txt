find_package(OpenCL REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(runtime-probe MODULE probe.c)
add_library(runtime-broken-driver MODULE broken_driver.c)

add_executable(runtime-test
  api_test.c binary_test.c buffer_test.c cache_test.c event_test.c harness.c launch_test.c main.c
  gpu_drivers_test.c gpu_harness.c gpu_moves_test.c gpu_program_test.c gpu_shared_test.c
  gpu_slices_test.c link_test.c probe_program.c source_test.c stress_test.c
  ${PROJECT_SOURCE_DIR}/runtime-loader/source/sha256.c)
target_link_libraries(runtime-test PRIVATE container OpenCL::OpenCL Threads::Threads m)
target_compile_definitions(runtime-test PRIVATE
  RUNTIME_PATH="$<TARGET_FILE:ioc-runtime>"
  PROBE_PATH="$<TARGET_FILE:runtime-probe>"
  BROKEN_DRIVER_PATH="$<TARGET_FILE:runtime-broken-driver>"
  IOC_PATH="${PROJECT_BINARY_DIR}/bin/ioc"
  VENDORS_PATH="${PROJECT_BINARY_DIR}/etc/OpenCL/vendors"
  FIXTURES_PATH="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
add_dependencies(runtime-test ioc ioc-runtime runtime-probe runtime-broken-driver)

# The names are those in main.c.
foreach(suite api binary buffer cache event launch link local no-compiler one-core portable
              slice-ceiling source stored-binary stress
              gpu-broken-drivers gpu-drivers gpu-link gpu-moves gpu-no-compiler gpu-pair
              gpu-program gpu-shared gpu-slices gpu-source gpu-spir-slice gpu-unhelpful-driver)
  add_test(NAME runtime/${suite} COMMAND runtime-test ${suite})
  set_tests_properties(runtime/${suite} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

foreach(check footprint clinfo piglit-api)
  add_test(NAME runtime/${check}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/outside.py ${check}
                   $<TARGET_FILE:ioc-runtime> ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors)
  set_tests_properties(runtime/${check} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
