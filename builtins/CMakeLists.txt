# Builds the built-in library into the archive that builtins/link.c embeds.

find_file(IOC_LIBCLC nvptx64--.bc PATHS /usr/lib/clc ${IOC_LLVM_LIBDIR}/clc /usr/share/clc
          NO_DEFAULT_PATH DOC "libclc's generic NVPTX bitcode (Debian: libclc-22)")
if(NOT IOC_LIBCLC)
  message(FATAL_ERROR "ioc needs libclc 22 (Debian: libclc-22), but found no nvptx64--.bc")
endif()

set(library_source ${CMAKE_CURRENT_SOURCE_DIR}/library)
set(library_binary ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB library_files CONFIGURE_DEPENDS ${library_source}/*.cl)
file(GLOB maths_files CONFIGURE_DEPENDS ${library_source}/maths/*.cl)
file(GLOB_RECURSE library_headers CONFIGURE_DEPENDS ${library_source}/*.h)
foreach(header container/cpu_enqueue.h container/cpu_image.h container/cpu_pipe.h
               container/cpu_types.h ir/printf_conversion.h)
  list(APPEND library_headers ${PROJECT_SOURCE_DIR}/${header})
endforeach()

add_custom_command(
  OUTPUT ${library_binary}/coefficients.h
  COMMAND Python3::Interpreter -B ${library_source}/maths/coefficients.py
          ${library_binary}/coefficients.h
  DEPENDS ${library_source}/maths/coefficients.py ${library_source}/maths/minimax.py
  COMMENT "Fitting the maths functions' polynomials"
  VERBATIM)

# Compiles `file` to `name`.bc, with any further arguments as options, and adds it to library_parts.
function(add_library_part file name)
  add_custom_command(
    OUTPUT ${library_binary}/${name}.bc
    COMMAND ${IOC_CLANG} -cc1 -triple spir64-unknown-unknown -cl-std=CL3.0
            -cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue
            ${ARGN} -finclude-default-header -internal-isystem ${IOC_LLVM_LIBDIR}/clang/22/include
            -O2 -disable-llvm-passes -relaxed-aliasing -fno-convergent-functions
            -cl-fp32-correctly-rounded-divide-sqrt -discard-value-names -no-enable-noundef-analysis
            -Wall -Wno-unused-function $<$<BOOL:${IOC_WERROR}>:-Werror>
            -I ${PROJECT_SOURCE_DIR} -I ${library_binary}
            -emit-llvm-bc ${file} -o ${library_binary}/${name}.bc
    DEPENDS ${file} ${library_headers} ${library_binary}/coefficients.h
    COMMENT "Compiling built-ins: ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(library_parts ${library_parts} ${library_binary}/${name}.bc PARENT_SCOPE)
endfunction()

foreach(file IN LISTS library_files)
  cmake_path(GET file STEM name)
  if(name MATCHES "^(enqueue|pipes)$")
    add_library_part(${file} ${name} -cl-ext=+__opencl_c_generic_address_space)
  else()
    add_library_part(${file} ${name})
  endif()
endforeach()
foreach(file IN LISTS maths_files)
  cmake_path(GET file STEM name)
  add_library_part(${file} ${name}-float -DIS_DOUBLE=0)
  add_library_part(${file} ${name}-double -DIS_DOUBLE=1)
endforeach()

# Not -O2: its vector passes would make forms that a back end has to take apart again.
set(tidy "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>")
set(library_passes
    "function(lower-expect,${tidy},loop(loop-rotate,loop-unroll-full),${tidy})"
    "always-inline" "globaldce" "function(${tidy},adce,simplifycfg)")
list(JOIN library_passes "," library_passes)

add_custom_command(
  OUTPUT ${library_binary}/library.bc
  BYPRODUCTS ${library_binary}/own.ll ${library_binary}/imported.ll ${library_binary}/linked.bc
  COMMAND ${IOC_LLVM_BINDIR}/llvm-link ${library_parts} -S -o own.ll
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/import_libclc.py ${IOC_LLVM_BINDIR}/opt
          ${IOC_LIBCLC} own.ll imported.ll
  COMMAND ${IOC_LLVM_BINDIR}/llvm-link own.ll imported.ll -o linked.bc
  COMMAND ${IOC_LLVM_BINDIR}/opt -mtriple=unknown -strip-named-metadata
          -passes=${library_passes} linked.bc -o library.bc
  DEPENDS ${library_parts} ${CMAKE_CURRENT_SOURCE_DIR}/import_libclc.py ${IOC_LIBCLC}
  WORKING_DIRECTORY ${library_binary}
  COMMENT "Linking the built-in library"
  VERBATIM)

add_executable(ioc-pack-builtins pack.c ../ir/llvm_helpers.c ../ir/mangle.c)
target_link_libraries(ioc-pack-builtins PRIVATE ioc-llvm ioc-support)
set_target_properties(ioc-pack-builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${library_binary})

set(library_archive ${library_binary}/archive.bin)
add_custom_command(
  OUTPUT ${library_archive}
  COMMAND ioc-pack-builtins ${library_binary}/library.bc ${library_archive}
  DEPENDS ioc-pack-builtins ${library_binary}/library.bc
  COMMENT "Packing the built-in library"
  VERBATIM)
add_library(ioc-builtins STATIC link.c)
target_link_libraries(ioc-builtins PUBLIC ioc-ir)
set_source_files_properties(link.c PROPERTIES
  OBJECT_DEPENDS ${library_archive}
  COMPILE_DEFINITIONS IOC_BUILTINS_ARCHIVE="${library_archive}")
