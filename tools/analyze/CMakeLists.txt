find_package(PNG REQUIRED)

add_executable(ioc-analyze analysis.c arguments.c array.c compare.c data.c kernel.c launch.c main.c
                           picture.c program.c settings.c spec.c sweep.c)
target_link_libraries(ioc-analyze PRIVATE ioc-decode ioc-tools-opencl PNG::PNG m)
install(TARGETS ioc-analyze COMPONENT compiler)
