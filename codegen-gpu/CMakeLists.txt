file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp forms/*.c forms/*.cpp)
add_library(ioc-codegen-gpu STATIC ${sources})
target_link_libraries(ioc-codegen-gpu PUBLIC ioc-builtins ioc-portable ioc-container ioc-targets)

add_subdirectory(intel)
add_subdirectory(nvidia)
add_subdirectory(amd)
