file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(container STATIC ${sources})
