add_subdirectory(elf)

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp analysis/*.c analysis/*.cpp)
add_library(ioc-ir STATIC ${sources})
target_link_libraries(ioc-ir PUBLIC ioc-llvm ioc-support)
include(builtins/library.cmake)
include(spirv/spirv.cmake)

file(GLOB_RECURSE portable_form_sources CONFIGURE_DEPENDS spir/*.c input/*.c input/*.cpp)
target_sources(ioc-ir PRIVATE ${portable_form_sources})
