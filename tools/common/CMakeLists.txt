find_package(OpenCL REQUIRED)

# Needs OpenCL's headers but not its library.
add_library(tools-common STATIC child.c error_names.c image_formats.c match.c options.c
                                files.c)
target_include_directories(tools-common SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_link_libraries(tools-common PUBLIC support)

add_library(tools-opencl STATIC devices.c)
target_link_libraries(tools-opencl PUBLIC tools-common OpenCL::OpenCL)
