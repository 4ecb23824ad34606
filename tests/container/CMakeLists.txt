add_executable(container-test container_test.c)
target_link_libraries(container-test PRIVATE ioc-container)
set_target_properties(container-test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME container COMMAND container-test)
