file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(codegen-cpu STATIC ${sources})
target_link_libraries(codegen-cpu PUBLIC ir container PRIVATE ir-elf Threads::Threads ${CMAKE_DL_LIBS})
