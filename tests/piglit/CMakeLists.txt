add_test(NAME piglit-execute
  COMMAND Python3::Interpreter -m tests.piglit --execute --build ${PROJECT_BINARY_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(piglit-execute PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
