file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(support STATIC ${sources})
