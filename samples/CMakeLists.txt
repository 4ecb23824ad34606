find_package(OpenCL REQUIRED)

add_library(sample-host STATIC host.c)
target_link_libraries(sample-host PUBLIC OpenCL::OpenCL)
