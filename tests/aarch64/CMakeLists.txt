set(run Python3::Interpreter -B -m tests.aarch64 ${PROJECT_BINARY_DIR})

add_test(NAME aarch64-compiler COMMAND ${run} test_compiler WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME aarch64-emulated COMMAND ${run} test_emulated WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(aarch64-emulated PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)

# The emulated tests cross-build it too. Here it tries Arm's binaries on the native runtime.
add_executable(aarch64-launch launch.c)
target_link_libraries(aarch64-launch PRIVATE sample-host)
set_target_properties(aarch64-launch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
