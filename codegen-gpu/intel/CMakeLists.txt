find_library(IOC_YAML_LIBRARY yaml)
if(NOT IOC_YAML_LIBRARY)
  message(FATAL_ERROR "ioc needs LibYAML (Debian: libyaml-dev)")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(ioc-codegen-gpu PRIVATE ${sources})
target_link_libraries(ioc-codegen-gpu PRIVATE ${IOC_YAML_LIBRARY})
