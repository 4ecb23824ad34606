# A toolchain file for the runtime on 64-bit Arm Linux, with Debian's gcc-aarch64-linux-gnu:
#
#   cmake -B build-arm --toolchain cmake/aarch64-linux-gnu.cmake

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

set(CMAKE_FIND_ROOT_PATH /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
# The OpenCL headers are the same for every machine, so the building one's will do.
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE BOTH)
