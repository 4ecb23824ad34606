# The compiler, what build systems need to call it, and every command's manual and completion.

# Otherwise CMake pads the build tree's search path with an empty entry: the working folder.
set_target_properties(ioc cl_offline_compiler PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS ioc cl_offline_compiler RUNTIME COMPONENT compiler)

set(aliases ioc32 ioc64)
foreach(alias IN LISTS aliases)
  install_link(${CMAKE_INSTALL_BINDIR}/${alias} ${CMAKE_INSTALL_BINDIR}/ioc)
  file(CONFIGURE OUTPUT ${alias}.1 CONTENT ".so man1/ioc.1\n")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${alias}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
          COMPONENT compiler)
endforeach()

# Build systems. The CMake package is under share/ because it suits a build for any architecture.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/ioc)
write_basic_package_version_file(iocConfigVersion.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES ${PROJECT_SOURCE_DIR}/cmake/iocKernels.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/iocConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT compiler)
install_configured(iocConfig.cmake ${package_folder})
include(build-tree.cmake)
install_configured(ioc.pc ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install_configured(ioc.mk ${CMAKE_INSTALL_DATADIR}/ioc)

# Manual pages. Each command has one, so they also give the names to complete.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/man/*.[1-9])
list(FILTER pages EXCLUDE REGEX "/ioc-runtime\\.7$")
if(NOT IOC_BUILD_TOOLS)
  list(FILTER pages EXCLUDE REGEX "/ioc-[^/]*\\.1$")
endif()
set(commands ${aliases})
foreach(page IN LISTS pages)
  string(REGEX MATCH "([^/]*)\\.(.)$" name ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${CMAKE_MATCH_2} COMPONENT compiler)
  if(CMAKE_MATCH_2 EQUAL 1)
    list(APPEND commands ${CMAKE_MATCH_1})
  endif()
endforeach()

set(completion ${CMAKE_INSTALL_DATADIR}/ioc/completion)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/completion/ DESTINATION ${completion} COMPONENT compiler)
install_link(${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_ioc ${completion}/_ioc)
foreach(command IN LISTS commands)
  install_link(${CMAKE_INSTALL_DATADIR}/bash-completion/completions/${command}
               ${completion}/ioc.bash)
endforeach()

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE
              ${CMAKE_CURRENT_BINARY_DIR}/copyright
        TYPE DOC COMPONENT compiler)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC COMPONENT compiler)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/samples/project/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples
        COMPONENT compiler)
