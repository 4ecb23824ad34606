# Each folder with a CMakeLists.txt is a tool, or code that tools share.
file(GLOB tools CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(tool IN LISTS tools)
  cmake_path(GET tool PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
