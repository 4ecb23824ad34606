find_package(OpenCL REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)

file(GLOB cl_headers ${OpenCL_INCLUDE_DIR}/CL/cl*.h)
add_custom_command(OUTPUT api_ids.h api_tables.c api_entries.c
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_api.py
          ${OpenCL_INCLUDE_DIR}/CL ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS generate_api.py ${cl_headers}
  VERBATIM)
add_library(ioc-trace-api STATIC api_ids.h api_tables.c)
target_include_directories(ioc-trace-api SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR} ${OpenCL_INCLUDE_DIRS})

# Drivers call back into the layer until the process ends, so it must never be unloaded.
add_library(ioc-trace-layer MODULE api_entries.c layer/bindings.c layer/capture.c layer/commands.c
  layer/contents.c layer/facts.c layer/layer.c layer/log.c layer/profiling.c layer/readable.c
  layer/table.c ${PROJECT_SOURCE_DIR}/support/standard_files.c)
target_link_libraries(ioc-trace-layer PRIVATE ioc-trace-api Threads::Threads)
target_link_options(ioc-trace-layer PRIVATE LINKER:-z,nodelete LINKER:-z,defs)
set_target_properties(ioc-trace-api ioc-trace-layer PROPERTIES C_VISIBILITY_PRESET hidden)

set(layer_folder ${CMAKE_INSTALL_LIBDIR}/ioc)
file(RELATIVE_PATH installed_layer_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ioc)

add_executable(ioc-trace chrome.c decode.c kernels.c logs.c main.c objects.c page.c
  recording.c replay.c run.c strings.c summary.c timeline.c)
target_link_libraries(ioc-trace PRIVATE ioc-trace-api ioc-tools-common ${JANSSON_LIBRARY})
target_compile_definitions(ioc-trace PRIVATE
  LAYER_FILE="$<TARGET_FILE_NAME:ioc-trace-layer>" INSTALLED_LAYER_FOLDER="${installed_layer_folder}"
  PACK_LAYER_FILE="$<TARGET_FILE_NAME:ioc-pack-layer>"
  INSTALLED_LIBRARY_FOLDER="${installed_layer_folder}/..")
ioc_embed_page(page.c page)
add_dependencies(ioc-trace ioc-trace-layer ioc-pack-layer)

install(TARGETS ioc-trace COMPONENT compiler)
install(TARGETS ioc-trace-layer DESTINATION ${layer_folder} COMPONENT compiler)
