# The pages' tests again, in Firefox. Their own folders run them in Chromium.
foreach(area gui trace)
  add_test(NAME firefox/${area}
    COMMAND Python3::Interpreter -B -m tests.${area}.test_page ${PROJECT_BINARY_DIR})
endforeach()
add_test(NAME firefox/report COMMAND Python3::Interpreter -B tests/report/test_page.py)
add_test(NAME firefox/compare
  COMMAND Python3::Interpreter -B tests/report/test_compare.py Compare.test_the_page)

set(environment IOC_TEST_BROWSER=firefox PYTHONPATH=tests/cli IOC=$<TARGET_FILE:ioc>
                DUMP_BINARY=$<TARGET_FILE:dump-binary> LLVM_BINDIR=${IOC_LLVM_BINDIR})
set_tests_properties(firefox/gui firefox/trace firefox/report firefox/compare
                     PROPERTIES ENVIRONMENT "${environment}"
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} SKIP_RETURN_CODE 77 TIMEOUT 600)
set_tests_properties(firefox/compare PROPERTIES SKIP_REGULAR_EXPRESSION "skipped=")
