set(library ${CMAKE_CURRENT_BINARY_DIR}/library.bc)
add_custom_command(
  OUTPUT ${library}
  COMMAND ${IOC_CLANG} -cc1 -triple nvptx64-nvidia-nvcl -target-cpu sm_50 -target-feature +ptx60
          -cl-std=CL1.2 -O2 -discard-value-names -Wall $<$<BOOL:${IOC_WERROR}>:-Werror>
          -I ${PROJECT_SOURCE_DIR} -emit-llvm-bc ${CMAKE_CURRENT_SOURCE_DIR}/library.cl -o ${library}
  DEPENDS library.cl ../groups_2_0.h
  COMMENT "Compiling built-ins: NVIDIA"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(ioc-nvidia-library DEPENDS ${library})
add_dependencies(ioc-codegen-gpu ioc-nvidia-library)

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
target_sources(ioc-codegen-gpu PRIVATE ${sources})
set_source_files_properties(builtins.c TARGET_DIRECTORY ioc-codegen-gpu PROPERTIES
  OBJECT_DEPENDS ${library}
  COMPILE_DEFINITIONS IOC_NVIDIA_LIBRARY="${library}")
