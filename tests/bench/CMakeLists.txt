add_test(NAME bench-measurements
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_measurements.py
          ${PROJECT_BINARY_DIR})
set_tests_properties(bench-measurements PROPERTIES TIMEOUT 600)
