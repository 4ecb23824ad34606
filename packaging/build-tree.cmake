# The CMake package again, so that the build tree can be a prefix for find_package(ioc).
block()
  set(folder ${PROJECT_BINARY_DIR}/share/cmake/ioc)
  set(to_bindir ../../../bin)
  set(to_libdir ../../../lib)
  configure_file(iocConfig.cmake.in ${folder}/iocConfig.cmake @ONLY)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/iocKernels.cmake ${folder} COPYONLY)
  configure_file(${CMAKE_CURRENT_BINARY_DIR}/iocConfigVersion.cmake ${folder} COPYONLY)
endblock()
