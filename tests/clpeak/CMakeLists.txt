add_test(NAME clpeak
  COMMAND Python3::Interpreter -B -m tests.clpeak.test_clpeak ${PROJECT_BINARY_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(clpeak PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
