# How our own code is compiled. All but the default build type holds in our folders alone.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # What the enclosing project chose for its own code could break ours, or hide the runtime's entry
  # points, or part the runtime from the compiler that it looks for.
  foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES LINK_OPTIONS
                   LINK_LIBRARIES)
    set_property(DIRECTORY PROPERTY ${property} "")
  endforeach()
  set(CMAKE_C_VISIBILITY_PRESET default)
  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  set(CMAKE_INCLUDE_CURRENT_DIR OFF)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The runtime finds the compiler in ../bin, so configurations get no folders of their own.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER ${configuration} configuration)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY_${configuration} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY_${configuration} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  set(CMAKE_${configuration}_POSTFIX "")
endforeach()

# Assertions stay on: a broken invariant in a compiler must not become a wrong binary.
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_RELEASE "-O2")
  set(CMAKE_${language}_FLAGS_RELWITHDEBINFO "-O2 -g")
  set(CMAKE_${language}_FLAGS_MINSIZEREL "-Os")
endforeach()
add_compile_options(-Wall -Wextra $<$<BOOL:${IOC_WERROR}>:-Werror>)
if(IOC_TUNE_COMPILER) # BOLT does not support functions that GCC has split in two
  add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-reorder-blocks-and-partition>)
endif()
add_compile_definitions(_GNU_SOURCE IOC_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})
