add_test(NAME printf
  COMMAND Python3::Interpreter -B -m tests.printf.test_printf ${PROJECT_BINARY_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
