add_test(NAME random-kernels
  COMMAND Python3::Interpreter -m tests.random --build ${PROJECT_BINARY_DIR} --family general
          --count 80
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME random-grids
  COMMAND Python3::Interpreter -m tests.random --build ${PROJECT_BINARY_DIR} --family grids
          --lanes 0 --count 100
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(random-kernels random-grids PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
