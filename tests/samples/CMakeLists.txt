foreach(sample vector-add matrix-multiply)
  add_test(NAME sample-${sample} COMMAND ${sample})
endforeach()
add_test(NAME sample-tone-map
  COMMAND tone-map ${PROJECT_BINARY_DIR}/samples/scene.png ${CMAKE_CURRENT_BINARY_DIR}/scene.png)
add_test(NAME sample-inputs
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_samples.py ${PROJECT_BINARY_DIR})
set_tests_properties(sample-vector-add sample-matrix-multiply sample-tone-map sample-inputs
  PROPERTIES ENVIRONMENT OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/etc/OpenCL/vendors)
add_test(NAME sample-two-devices
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_two_devices.py ${PROJECT_BINARY_DIR})
set_tests_properties(sample-two-devices PROPERTIES SKIP_RETURN_CODE 77)
