# The system interface on Windows. The DLLs need only those that the system has.

function(add_libc_header target)
  target_compile_options(${target} PRIVATE "SHELL:-include runtime-loader/system/windows/libc.h")
  target_compile_definitions(${target} PRIVATE _WIN32_WINNT=0x0A00 _FILE_OFFSET_BITS=64
                                               WIN32_LEAN_AND_MEAN)
endfunction()

function(add_system_interface target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  list(TRANSFORM ARGN PREPEND ${here}/ OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
  add_libc_header(${target})
  target_include_directories(${target} BEFORE PRIVATE ${here}/include)
  target_link_libraries(${target} PRIVATE synchronization ntdll setupapi)
  target_link_options(${target} PRIVATE -static-libgcc LINKER:--no-insert-timestamp)
  set_target_properties(${target} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endfunction()

function(complete_runtime target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/source/(cache|cache_limit|compiler|includes|listed)\\.c$")
  set_property(TARGET ${target} PROPERTY SOURCES ${sources} exports.def)
  add_system_interface(${target} *.c)
endfunction()

function(complete_layer target)
  target_sources(${target} PRIVATE layer/exports.def)
  add_system_interface(${target} files.c libc.c no_compiler.c waiting.c)
endfunction()

add_libc_header(ioc-container)
target_include_directories(ioc-container PRIVATE ${OPENCL_ICD_HEADERS})
