# Each target is linked to libFuzzer by scripts/fuzz, and otherwise to a program that replays the
# kept inputs. Parsers are named by file where their library would bring in the whole compiler.
option(IOC_FUZZ "Link the fuzz targets to libFuzzer" OFF)

function(ioc_add_fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(fuzz-${name} ${name}.c ${arg_SOURCES})
  target_link_libraries(fuzz-${name} PRIVATE ioc-support ${arg_LIBRARIES})
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(IOC_FUZZ)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz-${name} PRIVATE replay.c)
  endif()
  file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
  add_test(NAME fuzz/${name} COMMAND fuzz-${name} ${inputs})
endfunction()

ioc_add_fuzz_target(container LIBRARIES ioc-container)
ioc_add_fuzz_target(command_line SOURCES ioc/command_line.c ioc/response_file.c ioc/spec_constants.c
                    LIBRARIES ioc-decode)
target_include_directories(fuzz-command_line SYSTEM PRIVATE ${IOC_LLVM_INCLUDEDIR})
ioc_add_fuzz_target(build_options SOURCES frontend/build_options.c)
ioc_add_fuzz_target(printf SOURCES ir/printf.c ir/llvm_helpers.c LIBRARIES ioc-llvm)
ioc_add_fuzz_target(decode LIBRARIES ioc-decode)
ioc_add_fuzz_target(elf SOURCES ir/elf/read.cpp LIBRARIES ioc-llvm)
ioc_add_fuzz_target(quota)
ioc_add_fuzz_target(pack SOURCES ioc/pack/contents.c LIBRARIES ioc-container)
ioc_add_fuzz_target(manifest SOURCES ioc/pack/manifest.c support/option_word.c
                    LIBRARIES ioc-container ioc-decode)
find_package(LibXml2 REQUIRED)
ioc_add_fuzz_target(comparison SOURCES ioc/compare/comparison.c ioc/compare/instructions.c
                    ioc/compare/text.c LIBRARIES LibXml2::LibXml2)
