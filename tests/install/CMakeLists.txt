if(NOT IOC_INSTALL OR NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(environment BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND} VERSION=${PROJECT_VERSION})
foreach(name cmake make prefix debian fetch manuals completion)
  add_test(NAME install/${name}
           COMMAND Python3::Interpreter -B -m tests.install.test_${name}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(install/${name} PROPERTIES ENVIRONMENT "${environment}"
                       SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

# This one builds the compiler again, so it should start first.
set_tests_properties(install/fetch PROPERTIES PROCESSORS 2 COST 1000 TIMEOUT 1800)
