find_path(OPENCL_ICD_HEADERS CL/cl_icd.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(ioc-runtime SHARED ${sources})
target_include_directories(ioc-runtime PRIVATE ${OPENCL_ICD_HEADERS})
target_link_libraries(ioc-runtime PRIVATE container Threads::Threads ${CMAKE_DL_LIBS})

# -Bsymbolic: the ICD loader defines the same names, and must not capture our own references.
# nodelete: the pool's threads run this library's code for as long as the process lives.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(ioc-runtime PRIVATE
  LINKER:--version-script=${exports} LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:-z,defs)
set_property(TARGET ioc-runtime APPEND PROPERTY LINK_DEPENDS ${exports})

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/ioc.icd
  CONTENT "$<TARGET_FILE:ioc-runtime>\n")
