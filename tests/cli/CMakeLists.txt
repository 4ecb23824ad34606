add_executable(dump-binary dump_binary.c)
target_link_libraries(dump-binary PRIVATE ioc-container)
set_target_properties(dump-binary PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Registers AREA/NAME for the file test_NAME.py in the calling folder, which uses harness.py.
function(ioc_add_command_tests area)
  foreach(name IN LISTS ARGN)
    add_test(NAME ${area}/${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set(environment PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR} IOC=$<TARGET_FILE:ioc>
                    DUMP_BINARY=$<TARGET_FILE:dump-binary> LLVM_BINDIR=${IOC_LLVM_BINDIR})
    set_tests_properties(${area}/${name} PROPERTIES ENVIRONMENT "${environment}"
                         SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()
endfunction()

ioc_add_command_tests(cli options log outputs depfile binary buffer_use listing hot_loops manual gpu gpu_advice dialects
                     
                      offline_compiler link portable known_lines build_systems source_forms limits)
