file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
file(GLOB library_files CONFIGURE_DEPENDS library/*.cl)
set(library_header ${CMAKE_CURRENT_SOURCE_DIR}/library/library.h)

foreach(file IN LISTS library_files)
  cmake_path(GET file STEM name)
  add_custom_command(
    OUTPUT ${name}.bc
    COMMAND ${IOC_CLANG} -cc1 -triple amdgcn-amd-amdhsa -cl-std=CL1.2 -mcode-object-version=none
            -finclude-default-header -fdeclare-opencl-builtins
            -internal-isystem ${IOC_LLVM_LIBDIR}/clang/22/include
            -O2 -relaxed-aliasing -discard-value-names -no-enable-noundef-analysis -fno-ident
            -Wall $<$<BOOL:${IOC_WERROR}>:-Werror> -I ${PROJECT_SOURCE_DIR}
            -emit-llvm-bc ${file} -o ${name}.bc
    DEPENDS ${file} ${library_header} ../groups_2_0.h
    COMMENT "Compiling AMD built-ins: ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND amd_parts ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
endforeach()

set(amd_library ${CMAKE_CURRENT_BINARY_DIR}/amd-library.bc)
add_custom_command(
  OUTPUT ${amd_library}
  COMMAND ${IOC_LLVM_BINDIR}/llvm-link ${amd_parts} -o ${amd_library}
  DEPENDS ${amd_parts}
  COMMENT "Linking the AMD built-ins"
  VERBATIM)
add_custom_target(ioc-amd-library DEPENDS ${amd_library})

add_dependencies(ioc-codegen-gpu ioc-amd-library)
target_sources(ioc-codegen-gpu PRIVATE ${sources})
target_link_libraries(ioc-codegen-gpu PRIVATE ioc-ir-elf)
set_source_files_properties(library.c TARGET_DIRECTORY ioc-codegen-gpu PROPERTIES
  OBJECT_DEPENDS ${amd_library}
  COMPILE_DEFINITIONS IOC_AMD_LIBRARY="${amd_library}")
