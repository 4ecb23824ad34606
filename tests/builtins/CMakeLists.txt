add_executable(builtins-link link.c)
target_link_libraries(builtins-link PRIVATE ir)
set_target_properties(builtins-link PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME builtins/overloads
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/overloads.py ${IOC_CLANG}
                 $<TARGET_FILE:builtins-link>)

add_library(builtins-harness STATIC harness.c)
target_link_libraries(builtins-harness PUBLIC sample-host support m)

add_executable(builtins-maths maths.c maths_functions.c)
add_executable(builtins-integers integers.c)
add_executable(builtins-conversions conversions.c)
add_executable(builtins-vectors vectors.c)
foreach(name maths integers conversions vectors)
  target_link_libraries(builtins-${name} PRIVATE builtins-harness)
  set_target_properties(builtins-${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
