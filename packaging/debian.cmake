# `cpack` makes a Debian package of each component. dpkg-shlibdeps finds the libraries that they
# depend on; the lists here are what they start or load.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ioc contributors <ioc@localhost>" CACHE STRING
    "The packages' maintainer")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian-layout.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_COMPONENTS_ALL runtime)
if(IOC_BUILD_COMPILER)
  list(APPEND CPACK_COMPONENTS_ALL compiler)
endif()

set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME ioc)
set(CPACK_DEBIAN_COMPILER_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_COMPILER_DESCRIPTION
    "The compiler, for CPUs, GPUs, SPIR-V and SPIR, with its tools and its rules\nfor CMake and make.")
if(IOC_BUILD_TOOLS)
  set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS libxml2) # ioc-info loads it
endif()
set(CPACK_DEBIAN_COMPILER_PACKAGE_RECOMMENDS
    "ioc-runtime (= ${PROJECT_VERSION}), intel-opencl-icd, libigc-tools, llvm-spirv-15, xdg-utils")
set(CPACK_DEBIAN_COMPILER_PACKAGE_SUGGESTS
    "nvidia-cuda-toolkit, ocl-icd-opencl-dev, cmake, make, pkgconf, gdb, linux-perf")

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME ioc-runtime)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
    "The OpenCL platform that runs ioc's program binaries. It needs the package\nioc only to build from source.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS "ioc (= ${PROJECT_VERSION})")
file(CONFIGURE OUTPUT conffiles CONTENT "/etc/OpenCL/vendors/ioc.icd\n")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/conffiles)

include(CPack)
