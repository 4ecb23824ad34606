add_executable(builtins-link link.c)
target_link_libraries(builtins-link PRIVATE ir)
set_target_properties(builtins-link PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME builtins/overloads
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/overloads.py ${IOC_CLANG}
                 $<TARGET_FILE:builtins-link>)
