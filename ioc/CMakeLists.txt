find_package(LibXml2 REQUIRED)

add_library(ioc-driver STATIC advice.c agenda.c arg_names.c batch.c binary.c command_line.c crash.c
                          crash_bridge.cpp depfile.c embed.c forms.c input.c inspect.c link_options.c
                          log.c merge.c oddities.c pack/contents.c pack/manifest.c pack/pack.c
                          pack/record.c pack/stage.c pipeline.c portable.c programs.c report/diagnostics.c report/names.c
                          report/page.c report/xml.c request.c response_file.c result.c serve.c
                          size_limits.c slices.c spec_constants.c targets.c thread.c)
target_sources(ioc-driver PRIVATE compare/compare.c compare/comparison.c compare/instructions.c
                                  compare/page.c compare/text.c)
ioc_embed_page(compare/page.c compare/page)
target_link_libraries(ioc-driver PUBLIC ioc-frontend ioc-codegen-cpu ioc-codegen-gpu Threads::Threads
                             PRIVATE LibXml2::LibXml2 ioc-decode)
ioc_embed_page(report/page.c report/page)

add_executable(ioc for_editor.c for_runtime.c main.c new.c)
file(GLOB templates starter/*.in)
set_source_files_properties(new.c PROPERTIES OBJECT_DEPENDS "${templates}"
                            COMPILE_DEFINITIONS IOC_STARTER="${CMAKE_CURRENT_SOURCE_DIR}/starter")
target_link_libraries(ioc PRIVATE ioc-driver ioc-decode)
if(IOC_TUNE_COMPILER)
  include(tuning/tuning.cmake)
endif()
add_executable(cl_offline_compiler cl_offline_compiler.c)
target_link_libraries(cl_offline_compiler PRIVATE ioc-driver)

# The names that makefiles written for Intel's SDK call.
foreach(name ioc32 ioc64)
  add_custom_command(TARGET ioc POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -E create_symlink ioc $<TARGET_FILE_DIR:ioc>/${name})
endforeach()

if(IOC_INSTALL)
  install(FILES report/ioc-report.xsd DESTINATION ${CMAKE_INSTALL_DATADIR}/ioc COMPONENT compiler)
endif()
