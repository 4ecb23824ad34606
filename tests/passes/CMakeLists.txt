find_program(IOC_LIT lit PATHS ${IOC_LLVM_BINDIR} NO_DEFAULT_PATH)
if(IOC_LIT)
  add_test(NAME passes
           COMMAND ${IOC_LIT} --verbose --succinct --no-progress-bar --workers 1
                   --param ioc=$<TARGET_FILE:ioc> --param llvm_bindir=${IOC_LLVM_BINDIR}
                   --param output=${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
else()
  add_test(NAME passes COMMAND sh -c "echo 'lit is missing: install llvm-22-tools'; exit 77")
endif()
set_tests_properties(passes PROPERTIES SKIP_RETURN_CODE 77)

add_executable(mask-registers mask_registers.c)
target_link_libraries(mask-registers PRIVATE ioc-codegen-cpu)
set_target_properties(mask-registers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME passes/mask-registers COMMAND mask-registers)
