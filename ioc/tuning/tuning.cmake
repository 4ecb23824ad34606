# Makes the program `ioc` start and run faster. It holds the parts of LLVM and Clang that it calls, so
# the loader has none of their symbols to bind. BOLT then gathers its hot code, by the profile that
# scripts/compiler-profile writes. A stale profile costs speed, and changes no output.
set(folder ${CMAKE_CURRENT_LIST_DIR})
set(needed ${IOC_LLVM_BINDIR}/ld.lld ${IOC_LLVM_BINDIR}/llvm-bolt ${IOC_LLVM_LIBDIR}/libLLVMCore.a
           ${IOC_LLVM_LIBDIR}/libclangBasic.a)
foreach(file IN LISTS needed)
  if(NOT EXISTS ${file})
    message(WARNING "ioc will build kernels more slowly, since IOC_TUNE_COMPILER needs ${file}")
    return()
  endif()
endforeach()

file(GLOB archives ${IOC_LLVM_LIBDIR}/libclang[A-Z]*.a ${IOC_LLVM_LIBDIR}/libLLVM*.a)
set_target_properties(ioc PROPERTIES IOC_HOLDS_LLVM ON LINK_DEPENDS ${folder}/profile.tar.xz)
target_sources(ioc PRIVATE ${folder}/left_out.cpp)
target_link_libraries(ioc PRIVATE ${archives} ${IOC_z_LIBRARY} ${IOC_zstd_LIBRARY})
target_link_options(ioc PRIVATE -B${IOC_LLVM_BINDIR} -fuse-ld=lld
                    LINKER:--gc-sections,--as-needed,--emit-relocs,-z,now)

add_custom_command(TARGET ioc POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -DBOLT=${IOC_LLVM_BINDIR}/llvm-bolt
                           -DPROGRAM=$<TARGET_FILE:ioc> -P ${folder}/lay_out.cmake
                   VERBATIM)
set(CMAKE_STRIP ${IOC_LLVM_BINDIR}/llvm-strip) # GNU's breaks a program that BOLT has rewritten
