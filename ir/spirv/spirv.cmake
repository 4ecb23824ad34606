# Adds the SPIR-V writer to the `ioc-ir` library.

find_library(IOC_SPIRV_TOOLS SPIRV-Tools)
find_path(IOC_SPIRV_HEADERS spirv/unified1/spirv.h)
if(NOT IOC_SPIRV_TOOLS OR NOT IOC_SPIRV_HEADERS)
  message(FATAL_ERROR "ioc needs SPIRV-Tools and its headers (Debian: spirv-tools, spirv-headers)")
endif()

file(GLOB spirv_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(ioc-ir PRIVATE ${spirv_sources})
target_include_directories(ioc-ir SYSTEM PRIVATE ${IOC_SPIRV_HEADERS})
target_link_libraries(ioc-ir PRIVATE ${IOC_SPIRV_TOOLS} stdc++ m)
