function(add_piglit_test name)
  add_test(NAME ${name}
    COMMAND Python3::Interpreter -m tests.piglit ${ARGN} --build ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
endfunction()

add_piglit_test(piglit-api api/ custom/ program/build/ program/check program/run)
add_piglit_test(piglit-execute --execute)

find_package(OpenCL REQUIRED)
add_library(use-il MODULE use_il.c)
target_link_libraries(use-il PRIVATE OpenCL::OpenCL)
set_target_properties(use-il PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
