cmake_minimum_required(VERSION 3.20)
project(saxpy LANGUAGES C)

find_package(ioc REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(saxpy saxpy.c)
target_link_libraries(saxpy PRIVATE OpenCL::OpenCL)
ioc_add_kernels(saxpy SOURCES saxpy.cl DEVICES cpu SIMD all OPTIONS -cl-mad-enable EMBED)

enable_testing()
add_test(NAME saxpy COMMAND saxpy)
set_tests_properties(saxpy PROPERTIES ENVIRONMENT "OCL_ICD_VENDORS=${ioc_VENDORS_DIR}")
