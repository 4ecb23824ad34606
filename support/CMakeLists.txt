find_package(ICU REQUIRED COMPONENTS uc)
find_library(IOC_ICU_DETECTOR libicui18n.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/decode\\.c$")
add_library(ioc-support STATIC ${sources})
target_include_directories(ioc-support SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})

# Apart, so that only what reads source loads ICU. The detector is a small part of a large library,
# which would slow every start if it were loaded.
add_library(ioc-icu-detector STATIC IMPORTED)
set_target_properties(ioc-icu-detector PROPERTIES IMPORTED_LOCATION ${IOC_ICU_DETECTOR}
                      IMPORTED_LINK_INTERFACE_LANGUAGES CXX INTERFACE_LINK_LIBRARIES ICU::uc)
add_library(ioc-decode STATIC decode.c)
target_link_libraries(ioc-decode PUBLIC ioc-support PRIVATE ioc-icu-detector)

# Lets `source` embed the files of `folder`, and those that all pages share, as page.h says.
function(ioc_embed_page source folder)
  set(own ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set(shared ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page)
  file(GLOB files CONFIGURE_DEPENDS ${own}/* ${shared}/*)
  set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${files})
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS
               PAGE_FOLDER="${own}" SHARED_PAGE_FOLDER="${shared}")
endfunction()
