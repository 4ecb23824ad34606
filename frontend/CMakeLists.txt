execute_process(COMMAND ${IOC_CLANG} -print-resource-dir OUTPUT_VARIABLE resource_dir
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_file(IOC_BASE_HEADER opencl-c-base.h PATHS ${resource_dir}/include NO_DEFAULT_PATH REQUIRED)

add_library(ioc-frontend STATIC base_header.c build_options.c clang_bridge.cpp
                            clang_declaration_limits.cpp clang_diagnostics.cpp clang_dialect.cpp
                            clang_files.cpp clang_handles.cpp clang_token_limits.cpp
                            clang_vendors.cpp constraints.c empty_asm.c frontend.c handles.c
                            missing_features.c symbols.c wide_numbers.c)
set(dialects ${CMAKE_CURRENT_SOURCE_DIR}/dialects)
set_source_files_properties(base_header.c PROPERTIES
  OBJECT_DEPENDS "${IOC_BASE_HEADER};${dialects}/amd.cl;${dialects}/handles.cl;${dialects}/intel.cl"
  COMPILE_DEFINITIONS "IOC_BASE_HEADER=\"${IOC_BASE_HEADER}\";IOC_DIALECTS=\"${dialects}\"")
set(wide_source ${CMAKE_CURRENT_SOURCE_DIR}/wide_numbers.cl)
set_source_files_properties(wide_numbers.c PROPERTIES OBJECT_DEPENDS ${wide_source}
                            COMPILE_DEFINITIONS IOC_WIDE_SOURCE="${wide_source}")
target_link_libraries(ioc-frontend PUBLIC ioc-ir ioc-targets PRIVATE ioc-clang ioc-decode)
