add_subdirectory(elf)

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp analysis/*.c analysis/*.cpp)
add_library(ioc-ir STATIC ${sources})
target_link_libraries(ioc-ir PUBLIC ioc-llvm ioc-support)
