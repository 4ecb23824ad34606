file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(codegen-cpu STATIC ${sources})
target_link_libraries(codegen-cpu PUBLIC ir container)

foreach(name lldELF lldCommon z zstd)
  find_library(IOC_${name}_LIBRARY ${name} HINTS ${IOC_LLVM_LIBDIR} REQUIRED)
  target_link_libraries(codegen-cpu PRIVATE ${IOC_${name}_LIBRARY})
endforeach()
target_link_libraries(codegen-cpu PRIVATE llvm Threads::Threads ${CMAKE_DL_LIBS})
