find_package(LibXml2 REQUIRED)

# Not linked with libOpenCL: it must start when that is old or absent. Nor with libxml2: see
# print.c.
add_executable(ioc-info describe.c diagnose.c driver.c loader.c main.c print.c properties.c report.c
                        vendors.c)
target_compile_definitions(ioc-info PRIVATE MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
target_include_directories(ioc-info SYSTEM PRIVATE ${LIBXML2_INCLUDE_DIRS})
target_link_libraries(ioc-info PRIVATE ioc-tools-common ${CMAKE_DL_LIBS})

install(TARGETS ioc-info COMPONENT compiler)
