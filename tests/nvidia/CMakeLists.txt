add_library(nvidia-precompile MODULE precompile.c)
target_link_libraries(nvidia-precompile PRIVATE sample-host ioc-support ${CMAKE_DL_LIBS})

foreach(suite conventions cases bench builtins piglit)
  foreach(format ptx cubin)
    add_test(NAME nvidia-gpu-${suite}-${format}
      COMMAND Python3::Interpreter -m tests.nvidia.on_gpu ${suite} ${format}
              --build ${PROJECT_BINARY_DIR}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(nvidia-gpu-${suite}-${format} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

foreach(name Ptx Sm50 Sm90 Sass)
  string(TOLOWER nvidia-${name} test)
  add_test(NAME ${test}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_compile.py ${name})
  set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli IOC=$<TARGET_FILE:ioc>
                  LLVM_BINDIR=${IOC_LLVM_BINDIR})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endforeach()
