find_package(OpenCL REQUIRED)

# Needs OpenCL's headers but not its library.
add_library(ioc-tools-common STATIC child.c error_names.c image_formats.c match.c options.c
                                files.c)
target_include_directories(ioc-tools-common SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_link_libraries(ioc-tools-common PUBLIC ioc-support)

add_library(ioc-tools-opencl STATIC devices.c)
target_link_libraries(ioc-tools-opencl PUBLIC ioc-tools-common OpenCL::OpenCL)
