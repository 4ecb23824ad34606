add_executable(ioc build.c command_line.c cpu_slices.c depfile.c input.c log.c main.c outputs.c
                   request.c thread.c)
target_link_libraries(ioc PRIVATE frontend codegen-cpu Threads::Threads)

# The names that makefiles written for Intel's SDK call.
foreach(name ioc32 ioc64)
  add_custom_command(TARGET ioc POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -E create_symlink ioc $<TARGET_FILE_DIR:ioc>/${name})
endforeach()
