foreach(name programs builtins conventions errors inspect)
  add_test(NAME amd/${name}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli IOC=$<TARGET_FILE:ioc>
                  LLVM_BINDIR=${IOC_LLVM_BINDIR})
  set_tests_properties(amd/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()

add_library(amd-record MODULE emulation/record.c)
target_link_libraries(amd-record PRIVATE sample-host)
