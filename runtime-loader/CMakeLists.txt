find_path(OPENCL_ICD_HEADERS CL/cl_icd.h REQUIRED)

# Android is Linux with a smaller C library.
function(add_system_interface target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  list(TRANSFORM ARGN PREPEND ${here}/system/linux/ OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
  if(ANDROID)
    target_compile_options(${target} PRIVATE "SHELL:-include runtime-loader/system/android/libc.h")
  endif()
endfunction()

# The tests build it again with sanitizers.
function(add_runtime_library target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB sources CONFIGURE_DEPENDS ${here}/*/*.c)
  list(FILTER sources EXCLUDE REGEX "/layer/[^/]*$")
  add_library(${target} SHARED ${sources} ${here}/../support/option_word.c
                              ${here}/../support/quota.c ${here}/../support/standard_files.c)
  add_system_interface(${target} *.c)
  target_include_directories(${target} PRIVATE ${OPENCL_ICD_HEADERS})
  target_link_libraries(${target} PRIVATE ioc-container ioc-targets Threads::Threads ${CMAKE_DL_LIBS})

  file(RELATIVE_PATH to_bindir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
  set_source_files_properties(${here}/source/compiler.c PROPERTIES
    COMPILE_DEFINITIONS IOC_INSTALLED_BINDIR="${to_bindir}")

  # In x86's older dialect a thread's first use of our variables allocates, and glibc ends the
  # process if that fails.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-mtls-dialect=gnu2>)
  endif()
  if(ANDROID)
    target_link_options(${target} PRIVATE LINKER:-z,max-page-size=16384)
  endif()

  # -Bsymbolic: the ICD loader defines the same names, and must not capture our own references.
  # nodelete: the pool's threads run this library's code for as long as the process lives.
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${here}/exports.map LINKER:-Bsymbolic LINKER:-z,nodelete)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${here}/exports.map)
endfunction()

add_runtime_library(ioc-runtime)
target_link_options(ioc-runtime PRIVATE LINKER:-z,defs)

file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.c)
add_library(ioc-pack-layer MODULE ${layer_sources} base/argument_info.c base/bytes.c base/query.c
  gpu/arch.c gpu/code.c gpu/form_range.c gpu/forms.c gpu/query.c gpu/trials.c
  source/command_line.c source/constants.c
  source/forms.c source/pack_headers.c source/packs.c ../support/option_word.c
  ../support/standard_files.c)
target_include_directories(ioc-pack-layer PRIVATE ${OPENCL_ICD_HEADERS})
target_link_libraries(ioc-pack-layer PRIVATE ioc-container ioc-targets Threads::Threads)
target_link_options(ioc-pack-layer PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map LINKER:-z,nodelete,-z,defs)
add_system_interface(ioc-pack-layer child.c files.c)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/ioc.icd
  CONTENT "$<TARGET_FILE:ioc-runtime>\n")
