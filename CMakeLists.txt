cmake_minimum_required(VERSION 3.25)
project(ioc VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(IOC_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Assertions stay on: a broken invariant in a compiler must not become a wrong binary.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra $<$<BOOL:${IOC_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE IOC_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(cmake/FindLLVM22.cmake)
enable_testing()

foreach(folder support container ir frontend codegen-cpu codegen-gpu ioc runtime-loader tools samples bench tests)
  add_subdirectory(${folder})
endforeach()
