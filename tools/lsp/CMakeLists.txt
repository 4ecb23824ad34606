find_library(IOC_JANSSON_LIBRARY jansson REQUIRED)
find_path(IOC_JANSSON_INCLUDEDIR jansson.h REQUIRED)

# Clang declares a built-in function only when it is named, and has no list of them. These are the
# names to try: all in its full header that a bracket follows, and those that it has no header for.
cmake_path(REPLACE_FILENAME IOC_BASE_HEADER opencl-c.h OUTPUT_VARIABLE full_header)
file(READ ${full_header} declarations)
string(REGEX MATCHALL "[ *][a-z][A-Za-z0-9_]* ?\\(" names "${declarations}")
list(REMOVE_DUPLICATES names)
string(REGEX REPLACE "[ *(]" "" names "${names};to_global;to_local;to_private")
list(REMOVE_DUPLICATES names)
list(JOIN names "\",\n\"" names)
file(CONFIGURE OUTPUT builtin_names.inc CONTENT "\"${names}\"\n")

add_executable(ioc-lsp answers.c check.c clang_complete.cpp clang_find.cpp clang_symbols.cpp
                       cursor.c documents.c glossary.c job.c main.c position.c schedule.c server.c
                       settings.c transport.c unicode.c uri.c worker.c)
target_include_directories(ioc-lsp SYSTEM PRIVATE ${IOC_JANSSON_INCLUDEDIR}
                                                  ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ioc-lsp PRIVATE ioc-driver ioc-tools-common ioc-clang
                                      ${IOC_JANSSON_LIBRARY})
set_target_properties(ioc-lsp PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS ioc-lsp COMPONENT compiler)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/editors DESTINATION ${CMAKE_INSTALL_DATADIR}/ioc
        COMPONENT compiler PATTERN node_modules EXCLUDE PATTERN .* EXCLUDE)
