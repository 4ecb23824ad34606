# The runtime, which needs nothing from the other component.

install(TARGETS ioc-runtime ioc-pack-layer LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT runtime)
install(FILES ${PROJECT_SOURCE_DIR}/man/ioc-runtime.7 DESTINATION ${CMAKE_INSTALL_MANDIR}/man7
        COMPONENT runtime)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}-runtime
        RENAME copyright COMPONENT runtime)

configure_file(write-icd.cmake.in write-icd.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/write-icd.cmake COMPONENT runtime)
