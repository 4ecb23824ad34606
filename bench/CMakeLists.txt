add_library(ioc-bench STATIC calls/calls.c calls/objects.c calls/transfers.c data.c launch.c
                             limit.c main.c timing.c)
target_link_libraries(ioc-bench PUBLIC sample-host Threads::Threads m)

# Further arguments are the compiler's options for the instruction set.
function(add_probes set)
  add_library(ioc-probes-${set} OBJECT probes.c)
  target_compile_definitions(ioc-probes-${set} PRIVATE PROBES=${set}_probes)
  target_compile_options(ioc-probes-${set} PRIVATE -O2 -ffp-contract=fast ${ARGN})
  target_link_libraries(ioc-bench PRIVATE ioc-probes-${set})
endfunction()

add_probes(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  add_probes(avx -mavx)
  add_probes(avx2 -mavx2 -mfma)
  add_probes(avx512 -mavx512f)
endif()

foreach(host bench-host bench-host-large bench-host-gpu)
  add_executable(${host}
    tables/array.c tables/awkward.c tables/finance.c tables/grid.c tables/idioms.c
    tables/integer.c tables/limits.c tables/matrix.c tables/physics.c tables/render.c
    tables/signal.c)
  target_link_libraries(${host} PRIVATE ioc-bench)
  set_target_properties(${host} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
target_compile_definitions(bench-host-large PRIVATE LARGE_SIZES)
target_compile_definitions(bench-host-gpu PRIVATE GPU_SIZES)
add_dependencies(bench-host bench-host-large bench-host-gpu)

add_test(NAME bench
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bench.py
          --build ${PROJECT_BINARY_DIR} --rounds 0)
add_test(NAME bench-awkward
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bench.py
          --build ${PROJECT_BINARY_DIR} --rounds 0 --awkward)
add_test(NAME bench-calls
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bench.py
          --build ${PROJECT_BINARY_DIR} --rounds 1 --measure calls)

add_executable(bench-features features.c)
target_link_libraries(bench-features PRIVATE sample-host)
set_target_properties(bench-features PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME bench-features COMMAND bench-features)
set_tests_properties(bench-features PROPERTIES
  ENVIRONMENT OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/etc/OpenCL/vendors)
