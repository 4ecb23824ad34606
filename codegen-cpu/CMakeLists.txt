file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(ioc-codegen-cpu STATIC ${sources})
target_link_libraries(ioc-codegen-cpu PUBLIC ioc-builtins ioc-container ioc-targets PRIVATE ioc-ir-elf Threads::Threads ${CMAKE_DL_LIBS})
