set(run Python3::Interpreter -B -m tests.windows ${PROJECT_BINARY_DIR})

add_test(NAME windows-compiler COMMAND ${run} test_compiler WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME windows-wine COMMAND ${run} test_wine WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(windows-wine PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
