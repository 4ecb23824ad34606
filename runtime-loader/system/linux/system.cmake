# The system interface on Linux, and on Android, which is Linux with a smaller C library.

function(add_system_interface target)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
  target_link_libraries(${target} PRIVATE Threads::Threads)
  if(ANDROID)
    target_compile_options(${target} PRIVATE "SHELL:-include runtime-loader/system/android/libc.h")
  endif()
endfunction()

function(complete_runtime target)
  set(here ${PROJECT_SOURCE_DIR}/runtime-loader)
  add_system_interface(${target} *.c)
  target_sources(${target} PRIVATE ${here}/../support/quota.c ${here}/../support/standard_files.c)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})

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

function(complete_layer target)
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/support/standard_files.c)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map LINKER:-z,nodelete,-z,defs)
  add_system_interface(${target} child.c files.c)
endfunction()
