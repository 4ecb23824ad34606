ioc_add_command_tests(forms plans launches)

add_test(NAME forms/random
  COMMAND Python3::Interpreter -B -m tests.random.forms --build ${PROJECT_BINARY_DIR} --arch spir64
          --driver /usr/lib/oclgrind/liboclgrind-rt-icd.so --count 40 --most-items 2500
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(forms/random PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
