find_package(OpenCL REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(memory-test
  ${sources} ../runtime/gpu_harness.c ../runtime/harness.c ../runtime/harness_linux.c ../runtime/probe_program.c)
target_link_libraries(memory-test PRIVATE ioc-container ioc-targets OpenCL::OpenCL Threads::Threads m)
target_compile_definitions(memory-test PRIVATE $<TARGET_PROPERTY:runtime-test,COMPILE_DEFINITIONS>)
add_dependencies(memory-test ioc ioc-runtime runtime-probe)

# The names are those in main.c.
foreach(suite block buffer colour command-buffer command-buffer-gpu enqueue gpu image image-errors
              kernel mapping no-memory pipe sampler svm threads usm)
  add_test(NAME memory/${suite} COMMAND memory-test ${suite})
  set_tests_properties(memory/${suite} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
