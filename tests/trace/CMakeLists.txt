find_package(OpenCL REQUIRED)

add_executable(trace-subject subject.c)
target_link_libraries(trace-subject PRIVATE OpenCL::OpenCL Threads::Threads)
set_target_properties(trace-subject PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(part recording command pocl page)
  add_test(NAME trace-${part}
    COMMAND Python3::Interpreter -B -m tests.trace.test_${part} ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(trace-${part} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
