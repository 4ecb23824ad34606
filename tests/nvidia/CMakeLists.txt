add_library(nvidia-precompile MODULE precompile.c)
target_link_libraries(nvidia-precompile PRIVATE sample-host support ${CMAKE_DL_LIBS})

foreach(suite conventions cases bench builtins piglit)
  foreach(format ptx cubin)
    add_test(NAME nvidia-gpu-${suite}-${format}
      COMMAND Python3::Interpreter -m tests.nvidia.on_gpu ${suite} ${format}
              --build ${PROJECT_BINARY_DIR}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(nvidia-gpu-${suite}-${format} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endforeach()
