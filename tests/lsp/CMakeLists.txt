foreach(name diagnostics answers protocol neovim vscode starter)
  add_test(NAME lsp/${name}
           COMMAND Python3::Interpreter -B -m tests.lsp.test_${name}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(lsp/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
                       "BUILD=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};VERSION=${PROJECT_VERSION}")
endforeach()
