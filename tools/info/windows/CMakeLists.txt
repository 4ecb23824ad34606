add_executable(ioc-info main.c)
add_system_interface(ioc-info drivers.c files.c libc.c registry.c)
target_include_directories(ioc-info PRIVATE ${OPENCL_ICD_HEADERS})
