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

set(sample execute/calls-large-struct execute/program-scope-arrays execute/image-read-2d
           execute/switch-case vload/vload-int-local atomic_int32_inc-local)
add_piglit_test(piglit-clang-22 --spirv clang-22 -O0 ${sample})
add_piglit_test(piglit-llvm-spirv-15 --spirv llvm-spirv-15 -O2 ${sample})
