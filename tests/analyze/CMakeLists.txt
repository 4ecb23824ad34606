add_test(NAME analyze
         COMMAND Python3::Interpreter -B -m tests.analyze.test_analyze ${PROJECT_BINARY_DIR}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(analyze PROPERTIES TIMEOUT 600)
