foreach(setting sse42 avx avx2 avx512 one-lane)
  add_test(NAME cases-${setting}
    COMMAND Python3::Interpreter -m tests.cases ${setting} --build ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(cases-${setting} PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
endforeach()
