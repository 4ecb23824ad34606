find_package(OpenCL REQUIRED)

add_executable(debug-host host.c)
target_link_libraries(debug-host PRIVATE OpenCL::OpenCL)
set_target_properties(debug-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(suite bounds cases files gdb perf)
  add_test(NAME debug/${suite}
    COMMAND Python3::Interpreter -B -m tests.debug.test_${suite} ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(debug/${suite} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()
