# scripts/real-programs runs the slow ones too.
foreach(name clinfo pyopencl)
  add_test(NAME programs-${name}
    COMMAND Python3::Interpreter -B -m tests.programs ${name} --build ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(programs-${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
