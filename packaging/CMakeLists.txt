# What is installed, in two components that become two packages. Tools install their own programs.

# Sets to_NAME to the way from `folder` to each standard folder, for files that must work after a
# move.
function(find_ways_from folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  set(names prefix bindir libdir datadir)
  set(paths . ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_LIBDIR} ${CMAKE_INSTALL_DATADIR})
  foreach(name path IN ZIP_LISTS names paths)
    get_filename_component(path ${path} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${folder})
    set(to_${name} ${path} PARENT_SCOPE)
  endforeach()
endfunction()

function(install_configured name folder)
  find_ways_from(${folder})
  configure_file(${name}.in ${name} @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder} COMPONENT compiler)
endfunction()

# Installs a relative symbolic link to `file`. Both paths start from the prefix.
function(install_link link file)
  cmake_path(GET link PARENT_PATH folder)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${folder})
  cmake_path(GET link FILENAME name)
  string(MAKE_C_IDENTIFIER ${folder} stage)
  set(stage ${CMAKE_CURRENT_BINARY_DIR}/links/${stage})
  file(MAKE_DIRECTORY ${stage})
  file(CREATE_LINK ${file} ${stage}/${name} SYMBOLIC)
  install(FILES ${stage}/${name} DESTINATION ${folder} COMPONENT compiler)
endfunction()

# The copyright file under the name that Debian gives it.
file(READ ${PROJECT_SOURCE_DIR}/LICENSE licence)
configure_file(copyright.in copyright @ONLY)

include(runtime.cmake)
if(IOC_BUILD_COMPILER)
  include(compiler.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(debian.cmake)
endif()
