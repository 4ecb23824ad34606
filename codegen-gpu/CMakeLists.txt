file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(codegen-gpu STATIC ${sources})
target_link_libraries(codegen-gpu PUBLIC frontend ir container)

add_subdirectory(intel)
add_subdirectory(nvidia)
add_subdirectory(amd)
