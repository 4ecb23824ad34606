foreach(part writer reader)
  add_test(NAME spir-${part}
    COMMAND Python3::Interpreter -B -m unittest tests.spir.test_${part}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(spir-${part} PROPERTIES
    ENVIRONMENT "IOC=$<TARGET_FILE:ioc>;LLVM_BINDIR=${IOC_LLVM_BINDIR}")
endforeach()

foreach(route oclgrind spir spirv)
  add_test(NAME spir-run-${route}
    COMMAND Python3::Interpreter -B -m tests.spir ${route} --build ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(spir-run-${route} PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
endforeach()
