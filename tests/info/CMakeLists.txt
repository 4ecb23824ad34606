add_library(info-mock-driver MODULE mock_driver.c)
add_library(info-old-loader SHARED old_loader.c)

# A driver that needs a library which cannot be found when it runs.
add_library(info-needy-driver MODULE mock_driver.c)
target_link_libraries(info-needy-driver PRIVATE -Wl,--no-as-needed info-old-loader)
set_target_properties(info-needy-driver PROPERTIES SKIP_BUILD_RPATH ON)
set_target_properties(info-mock-driver info-old-loader info-needy-driver PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME info COMMAND Python3::Interpreter -B -m tests.info.test_info ${PROJECT_BINARY_DIR}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(info PROPERTIES TIMEOUT 300)
