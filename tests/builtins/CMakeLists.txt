set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(builtins-link link.c)
target_link_libraries(builtins-link PRIVATE ioc-builtins)
add_test(NAME builtins-overloads
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/overloads.py ${IOC_CLANG}
                 $<TARGET_FILE:builtins-link>)

add_library(builtins-harness STATIC harness.c)
target_link_libraries(builtins-harness PUBLIC sample-host ioc-support m)

set(environment
    OCL_ICD_VENDORS=set:${PROJECT_BINARY_DIR}/etc/OpenCL/vendors
    XDG_CACHE_HOME=set:${CMAKE_CURRENT_BINARY_DIR}/cache IOC_CACHE=set:0)

# The library takes other paths where there is no fused multiply-add or half conversion, so each
# program runs with SSE4.2 as well as with the host's best.
function(add_builtins_test name)
  add_executable(builtins-${name} ${name}.c)
  target_link_libraries(builtins-${name} PRIVATE builtins-harness)
  add_test(NAME builtins-${name} COMMAND builtins-${name} ${ARGN})
  add_test(NAME builtins-${name}-sse42 COMMAND builtins-${name} ${ARGN})
  set_property(TEST builtins-${name}
               PROPERTY ENVIRONMENT_MODIFICATION ${environment} IOC_CPU_SIMD=unset:)
  set_property(TEST builtins-${name}-sse42
               PROPERTY ENVIRONMENT_MODIFICATION ${environment} IOC_CPU_SIMD=set:sse42)
endfunction()

add_builtins_test(conversions)
add_builtins_test(integers)
add_builtins_test(vectors ${CMAKE_CURRENT_SOURCE_DIR}/vectors.cl)
add_builtins_test(maths sample 20000)
target_sources(builtins-maths PRIVATE maths_errors.c maths_functions.c maths_quick.c maths_sweep.c)
set_source_files_properties(maths_quick.c maths_sweep.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
target_link_libraries(builtins-maths PRIVATE pthread)

# The long form's path, here on the one-lane code.
add_test(NAME builtins-maths-sweep COMMAND builtins-maths sweep 65521 exp log sin tgamma fract)
set_property(TEST builtins-maths-sweep
             PROPERTY ENVIRONMENT_MODIFICATION ${environment} CL_CONFIG_USE_VECTORIZER=set:False)
