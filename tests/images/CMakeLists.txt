function(add_image_test name setting)
  add_test(NAME images-${name}
    COMMAND Python3::Interpreter -B -m tests.images ${PROJECT_BINARY_DIR} ${setting} ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(images-${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# SSE4.2 has no gather, masked move or half conversion.
foreach(setting best sse42 one-lane)
  add_image_test(${setting} ${setting})
endforeach()
add_image_test(portable one-lane Spir SpirV)
