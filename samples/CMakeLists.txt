find_package(OpenCL REQUIRED)
find_package(PNG REQUIRED)

add_library(sample-host STATIC host.c options.c pair.c)
target_link_libraries(sample-host PUBLIC OpenCL::OpenCL m)

add_library(sample-image STATIC image.c tone.c)
target_link_libraries(sample-image PUBLIC sample-host PRIVATE PNG::PNG)

# Further arguments go to ioc_add_kernels.
function(add_sample sample kernel)
  add_executable(${sample} ${sample}.c)
  ioc_add_kernels(${sample} SOURCES ${kernel} SIMD all ${ARGN})
  target_compile_definitions(${sample} PRIVATE BINARY="$<TARGET_PROPERTY:IOC_BINARIES>"
                                               SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/${kernel}")
  target_link_libraries(${sample} PRIVATE sample-image)
endfunction()

add_sample(vector-add vector-add.cl DEVICES cpu)
add_sample(matrix-multiply matrix-multiply.cl DEVICES cpu)
add_sample(tone-map tone-map.cl DEVICES cpu)

find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
if(OpenGL_FOUND)
  add_sample(draw-texture draw-texture.cl DEVICES cpu)
  target_link_libraries(draw-texture PRIVATE OpenGL::OpenGL OpenGL::EGL)
endif()

# These architectures need no vendor's tool, and later NVIDIA GPUs take sm_50's PTX.
set(two_devices DEVICES cpu gpu ARCHS sm_50 spirv64 spir64)
add_sample(tone-map-split tone-map.cl ${two_devices})
add_sample(share-buffer share-buffer.cl ${two_devices})

add_executable(capabilities capabilities.c)
target_link_libraries(capabilities PRIVATE sample-host)

add_executable(make-scene make-scene.c)
target_link_libraries(make-scene PRIVATE sample-image)
set_target_properties(make-scene PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT scene.png COMMAND make-scene scene.png DEPENDS make-scene)
add_custom_target(scene DEPENDS scene.png)
add_dependencies(tone-map scene)

# project/ has build files of its own. It is built here too, so that it is checked like the rest.
add_executable(saxpy project/saxpy.c)
target_link_libraries(saxpy PRIVATE OpenCL::OpenCL)
set_target_properties(saxpy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
ioc_add_kernels(saxpy SOURCES project/saxpy.cl DEVICES cpu SIMD all EMBED)
