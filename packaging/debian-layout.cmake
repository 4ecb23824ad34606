# Run by CPack on the staged files, for what Debian does in its own way.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

file(GLOB pages "${CPACK_TEMPORARY_DIRECTORY}/*/usr/share/man/man*/*.[1-9]")
foreach(page IN LISTS pages)
  execute_process(COMMAND gzip -9 --no-name "${page}" COMMAND_ERROR_IS_FATAL ANY)
endforeach()

set(zsh "${CPACK_TEMPORARY_DIRECTORY}/compiler/usr/share/zsh")
if(EXISTS "${zsh}/site-functions")
  file(RENAME "${zsh}/site-functions" "${zsh}/vendor-completions")
endif()
