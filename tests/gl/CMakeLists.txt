find_package(OpenCL REQUIRED)
find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
if(NOT OpenGL_FOUND)
  return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(gl-test sharing_test.c mock_sharing.c ../runtime/gpu_harness.c
                       ../runtime/harness.c ../runtime/harness_linux.c)
target_link_libraries(gl-test PRIVATE ioc-container ioc-targets OpenCL::OpenCL OpenGL::OpenGL
                                      OpenGL::EGL Threads::Threads m)
target_compile_definitions(gl-test PRIVATE $<TARGET_PROPERTY:runtime-test,COMPILE_DEFINITIONS>)
add_dependencies(gl-test ioc ioc-runtime)

foreach(suite sharing gpu driver real-gpu)
  add_test(NAME gl/${suite} COMMAND gl-test ${suite})
  set_tests_properties(gl/${suite} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME gl/sample COMMAND draw-texture ${CMAKE_CURRENT_BINARY_DIR}/rings.png)
set_tests_properties(gl/sample PROPERTIES
  ENVIRONMENT OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/etc/OpenCL/vendors)
