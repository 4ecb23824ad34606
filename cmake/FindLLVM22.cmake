# Finds LLVM 22 and defines the targets `ioc-llvm` and `ioc-clang`, with IOC_LLVM_BINDIR, IOC_LLVM_LIBDIR and IOC_CLANG.
#
# llvm-config is asked directly: LLVM's own CMake package fails unless every optional
# component that it was built with is installed.

find_program(IOC_LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)
foreach(query version bindir libdir includedir)
  string(TOUPPER ${query} name)
  execute_process(COMMAND ${IOC_LLVM_CONFIG} --${query} OUTPUT_VARIABLE IOC_LLVM_${name}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT IOC_LLVM_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "ioc needs LLVM 22 (Debian: llvm-22-dev), but found ${IOC_LLVM_VERSION}")
endif()

find_program(IOC_CLANG clang PATHS ${IOC_LLVM_BINDIR} NO_DEFAULT_PATH REQUIRED)
find_library(IOC_LLVM_LIBRARY NAMES LLVM-22 LLVM PATHS ${IOC_LLVM_LIBDIR} NO_DEFAULT_PATH REQUIRED)
find_library(IOC_CLANG_LIBRARY clang-cpp PATHS ${IOC_LLVM_LIBDIR} NO_DEFAULT_PATH REQUIRED)

# Installed programs need a search path only if LLVM is not in the system's own. On Debian, one would
# lead through links that belong to the -dev package, and hide the real dependency from dpkg.
file(REAL_PATH ${IOC_LLVM_LIBRARY} llvm_folder)
cmake_path(GET llvm_folder PARENT_PATH llvm_folder)
if(NOT llvm_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# A program that sets the property IOC_HOLDS_LLVM names LLVM's and Clang's archives itself.
set(is_shared $<NOT:$<BOOL:$<TARGET_PROPERTY:IOC_HOLDS_LLVM>>>)

add_library(ioc-llvm INTERFACE)
target_include_directories(ioc-llvm SYSTEM INTERFACE ${IOC_LLVM_INCLUDEDIR})
# The loader searches libraries in this order for each of LLVM's symbols, which is most of the time
# that a program takes to start. So the C++ library comes before those that have few of them.
target_link_libraries(ioc-llvm INTERFACE $<${is_shared}:${IOC_LLVM_LIBRARY}> stdc++)

add_library(ioc-clang INTERFACE)
target_link_libraries(ioc-clang INTERFACE $<${is_shared}:${IOC_CLANG_LIBRARY}>)
