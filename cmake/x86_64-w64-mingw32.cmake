# A toolchain file for the runtime on 64-bit Windows, with Debian's gcc-mingw-w64-x86-64-win32:
#
#   cmake -B build-windows --toolchain cmake/x86_64-w64-mingw32.cmake

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

# The OpenCL headers are the same for every machine, but the building one's lie beside those of its
# C library. So they get a folder of their own.
set(OPENCL_ICD_HEADERS ${CMAKE_BINARY_DIR}/opencl-headers CACHE PATH "The folder that holds CL/")
if(NOT EXISTS ${OPENCL_ICD_HEADERS}/CL)
  file(COPY /usr/include/CL DESTINATION ${OPENCL_ICD_HEADERS})
endif()
