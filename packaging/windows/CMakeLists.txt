# What is installed for Windows: one flat folder, which CPack makes a zip of.

# Applications link to OpenCL.dll by name, so its headers are enough to make the import library.
file(STRINGS ${OPENCL_ICD_HEADERS}/CL/cl.h calls REGEX "^ *cl[A-Za-z0-9]+\\(")
list(TRANSFORM calls REPLACE "^ *([A-Za-z0-9]+).*" "\\1")
list(JOIN calls "\n" calls)
file(CONFIGURE OUTPUT OpenCL.def CONTENT "LIBRARY OpenCL.dll\nEXPORTS\n${calls}\n")
set(imports ${CMAKE_CURRENT_BINARY_DIR}/libOpenCL.a)
add_custom_command(OUTPUT ${imports} COMMAND ${CMAKE_DLLTOOL} -d OpenCL.def -l ${imports}
                   DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/OpenCL.def VERBATIM)
add_custom_target(ioc-opencl-imports ALL DEPENDS ${imports})

install(TARGETS ioc-runtime ioc-info RUNTIME DESTINATION .)
install(TARGETS ioc-pack-layer LIBRARY DESTINATION .)
install(FILES register.cmd unregister.cmd with-ioc.cmd ${PROJECT_SOURCE_DIR}/LICENSE
              ${PROJECT_SOURCE_DIR}/docs/windows.md DESTINATION .)
install(FILES ${imports} DESTINATION lib)

set(sample ${PROJECT_SOURCE_DIR}/samples/project)
install(DIRECTORY ${sample}/ DESTINATION sample)
if(IOC_EXECUTABLE)
  add_executable(ioc-saxpy ${sample}/saxpy.c)
  set_target_properties(ioc-saxpy PROPERTIES OUTPUT_NAME saxpy)
  target_include_directories(ioc-saxpy PRIVATE ${OPENCL_ICD_HEADERS})
  target_link_libraries(ioc-saxpy PRIVATE ${imports})
  add_dependencies(ioc-saxpy ioc-opencl-imports)
  ioc_add_kernels(ioc-saxpy SOURCES ${sample}/saxpy.cl DEVICES cpu SIMD all EMBED)
  install(TARGETS ioc-saxpy RUNTIME DESTINATION .)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_PACKAGE_FILE_NAME ioc-runtime-${PROJECT_VERSION}-windows-x86_64)
  include(CPack)
endif()
