find_path(OPENCL_ICD_HEADERS CL/cl_icd.h REQUIRED)

add_library(ioc-runtime SHARED
  api/buffer.c
  api/build.c
  api/census.c
  api/compile.c
  api/context.c
  api/device.c
  api/dispatch.c
  api/enqueue_buffer.c
  api/enqueue_kernel.c
  api/event.c
  api/il.c
  api/kernel.c
  api/object.c
  api/platform.c
  api/program.c
  api/queue.c
  api/storage.c
  api/unsupported.c
  cpu/device.c
  cpu/group_size.c
  cpu/launch.c
  cpu/module.c
  cpu/transfer.c
  cpu/workspace.c
  gpu/arch.c
  gpu/describe.c
  gpu/device.c
  gpu/drivers.c
  gpu/launch.c
  gpu/link.c
  gpu/module.c
  gpu/query.c
  gpu/replicas.c
  gpu/route.c
  gpu/spans.c
  gpu/transfer.c
  sched/callbacks.c
  sched/pool.c
  sched/runner.c
  sched/schedule.c
  sched/thread.c
  source/bytes.c
  source/cache.c
  source/command_line.c
  source/compiler.c
  source/folder.c
  source/forms.c
  source/includes.c
  source/sha256.c)
target_include_directories(ioc-runtime PRIVATE ${OPENCL_ICD_HEADERS})
target_link_libraries(ioc-runtime PRIVATE container Threads::Threads ${CMAKE_DL_LIBS})

# -Bsymbolic: the ICD loader defines the same names, and must not capture our own references.
# nodelete: the pool's threads run this library's code for as long as the process lives.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(ioc-runtime PRIVATE
  LINKER:--version-script=${exports} LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:-z,defs)
set_property(TARGET ioc-runtime APPEND PROPERTY LINK_DEPENDS ${exports})

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/ioc.icd
  CONTENT "$<TARGET_FILE:ioc-runtime>\n")
