find_package(OpenCL REQUIRED)
find_package(PNG REQUIRED)

add_library(sample-host STATIC host.c pair.c)
target_link_libraries(sample-host PUBLIC OpenCL::OpenCL m)

add_library(sample-image STATIC image.c tone.c)
target_link_libraries(sample-image PUBLIC sample-host PRIVATE PNG::PNG)

foreach(sample vector-add matrix-multiply tone-map)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${sample}.cl)
  set(binary ${CMAKE_CURRENT_BINARY_DIR}/${sample}.ir)
  add_custom_command(OUTPUT ${binary}
    COMMAND ioc -q -simd=all -input=${source} -ir=${binary}
    DEPENDS ioc ${source} VERBATIM)
  add_custom_target(${sample}-binary DEPENDS ${binary})

  add_executable(${sample} ${sample}.c)
  add_dependencies(${sample} ${sample}-binary)
  target_compile_definitions(${sample} PRIVATE DEFAULT_BINARY="${binary}")
  target_link_libraries(${sample} PRIVATE sample-host)
endforeach()
target_link_libraries(tone-map PRIVATE sample-image)

# These architectures need no vendor's tool, and later NVIDIA GPUs take sm_50's PTX.
function(add_two_device_sample sample kernel)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${kernel}.cl)
  set(binary ${CMAKE_CURRENT_BINARY_DIR}/${sample}.ir)
  add_custom_command(OUTPUT ${binary}
    COMMAND ioc -q -device=cpu,gpu -simd=all -arch=sm_50,spirv64,spir64
                -input=${source} -ir=${binary}
    DEPENDS ioc ${source} VERBATIM)
  add_custom_target(${sample}-binary DEPENDS ${binary})

  add_executable(${sample} ${sample}.c)
  add_dependencies(${sample} ${sample}-binary)
  target_compile_definitions(${sample} PRIVATE DEFAULT_BINARY="${binary}" SOURCE="${source}")
  target_link_libraries(${sample} PRIVATE sample-image)
endfunction()
add_two_device_sample(tone-map-split tone-map)
add_two_device_sample(share-buffer share-buffer)

add_executable(make-scene make-scene.c)
target_link_libraries(make-scene PRIVATE sample-image)
set_target_properties(make-scene PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT scene.png COMMAND make-scene scene.png DEPENDS make-scene)
add_custom_target(scene DEPENDS scene.png)
add_dependencies(tone-map scene)
