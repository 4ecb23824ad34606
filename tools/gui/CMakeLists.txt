find_library(JANSSON_LIBRARY jansson REQUIRED)
find_library(MICROHTTPD_LIBRARY microhttpd REQUIRED)
find_path(CODEMIRROR_FOLDER lib/codemirror.js
          PATHS /usr/share/javascript/codemirror /usr/share/nodejs/codemirror
          DOC "CodeMirror 5, the editor of ioc-gui (Debian: libjs-codemirror)" REQUIRED)

add_executable(ioc-gui assets.c browser.c document.c guard.c job.c main.c reply.c routes.c run_ioc.c
                       server.c session.c)
target_link_libraries(ioc-gui PRIVATE ioc-targets ioc-decode ioc-tools-common ${JANSSON_LIBRARY}
                                      ${MICROHTTPD_LIBRARY})
add_dependencies(ioc-gui ioc)

set_source_files_properties(assets.c PROPERTIES
  OBJECT_DEPENDS ${CODEMIRROR_FOLDER}/lib/codemirror.js
  COMPILE_DEFINITIONS CODEMIRROR_FOLDER="${CODEMIRROR_FOLDER}")
ioc_embed_page(assets.c page)

install(TARGETS ioc-gui COMPONENT compiler)
