foreach(part server page)
  add_test(NAME gui-${part}
    COMMAND Python3::Interpreter -B -m tests.gui.test_${part} ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(gui-${part} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
