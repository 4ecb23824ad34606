file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ioc-targets STATIC ${sources})
