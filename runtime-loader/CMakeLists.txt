find_path(OPENCL_ICD_HEADERS CL/cl_icd.h REQUIRED)

if(WIN32)
  include(system/windows/system.cmake)
else()
  include(system/linux/system.cmake)
endif()

# The tests build it again with sanitizers.
function(add_runtime_library target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB sources CONFIGURE_DEPENDS ${here}/*/*.c)
  list(FILTER sources EXCLUDE REGEX "/layer/[^/]*$")
  add_library(${target} SHARED ${sources} ${here}/../support/option_word.c)
  target_include_directories(${target} PRIVATE ${OPENCL_ICD_HEADERS})
  target_link_libraries(${target} PRIVATE ioc-container ioc-targets)
  complete_runtime(${target})
endfunction()

add_runtime_library(ioc-runtime)
if(NOT WIN32)
  target_link_options(ioc-runtime PRIVATE LINKER:-z,defs)
endif()

file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.c)
add_library(ioc-pack-layer MODULE ${layer_sources} base/argument_info.c base/bytes.c base/query.c
  gpu/arch.c gpu/code.c gpu/form_range.c gpu/forms.c gpu/query.c gpu/trials.c
  source/command_line.c source/constants.c
  source/forms.c source/pack_headers.c source/packs.c ../support/option_word.c)
target_include_directories(ioc-pack-layer PRIVATE ${OPENCL_ICD_HEADERS})
target_link_libraries(ioc-pack-layer PRIVATE ioc-container ioc-targets)
complete_layer(ioc-pack-layer)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/ioc.icd
  CONTENT "$<TARGET_FILE:ioc-runtime>\n")
